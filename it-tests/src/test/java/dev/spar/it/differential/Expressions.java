package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Many;
import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes expressions of a given kind. {@code depth} is how many levels they may still nest. */
final class Expressions {
  private static final int MOST_LOOPS = 3;

  private final Dice dice;
  final Chains chains;

  Expressions(Dice dice) {
    this.dice = dice;
    chains = new Chains(dice, this);
  }

  /** Fills in one of the templates, each of whose holes is an expression of that depth. */
  String fill(Scope scope, int depth, Scalar own, String... templates) {
    Scalar some = someKind(scope);
    return Templates.fillHoles(
        dice.expand(dice.of(templates)), letter -> of(kindOf(letter, own, some), scope, depth));
  }

  String fill(Scope scope, int depth, String... templates) {
    return fill(scope, depth, Scalar.INT, templates);
  }

  /** Mostly a kind that the current member has, so that few expressions are constant. */
  Scalar someKind(Scope scope) {
    Kind kind = scope.loops().isEmpty() ? Row.EMPTY : scope.loops().get(0).member();
    while (!(kind instanceof Scalar) && !kind.equals(Row.EMPTY)) {
      kind =
          kind instanceof Row row
              ? row.fields().get(dice.pick(row.names()))
              : ((Many) kind).member();
    }
    return Scalar.USUAL.contains(kind) && dice.percent(75) ? (Scalar) kind : Scalar.usual(dice);
  }

  private static Scalar kindOf(char letter, Scalar own, Scalar some) {
    for (Scalar kind : Scalar.values()) {
      if (kind.letter() == letter) {
        return kind;
      }
    }
    return letter == '=' ? own : some;
  }

  String of(Scalar kind, Scope scope, int depth) {
    int way = dice.below(100);
    if (depth <= 0 || way < (kind == Scalar.BOOL ? 4 : 25)) {
      return leaf(kind, scope);
    }
    boolean overGroups = !scope.loops().isEmpty() && scope.loops().get(0).member() instanceof Many;
    if (way < (overGroups ? 70 : 31) && way >= 25 && scope.depth() < MOST_LOOPS) {
      return summary(kind, sequence(scope, depth - 1), scope, depth - 1);
    } else if (way >= 86) {
      return fill(scope, depth - 1, kind, Templates.CHOICES);
    } else if (way >= 80 && kind.includes(Scalar.INT) && scope.positional()) {
      return fill(scope.withoutPositions(), depth - 1, Templates.RUNNING_NUMBERS);
    } else if (way >= 72 && scope.writes()) {
      return "(" + assignment(scope, depth - 1) + "," + of(kind, scope, depth - 1) + ")";
    } else if (way >= 77 && kind == Scalar.BOOL) {
      return identityTest(scope);
    }
    return fill(scope, depth - 1, kind, Templates.operations(kind));
  }

  private String leaf(Scalar kind, Scope scope) {
    Predicate<Kind> fits = dice.isPortable() || dice.percent(60) ? kind::equals : kind::includes;
    Term reference = dice.percent(80) ? reference(scope, fits) : null;
    if (reference != null) {
      return reference.text();
    } else if (kind == Scalar.BOOL && dice.percent(85)) {
      return fill(scope, 0, "(<?>{<|>|==|!=|>=}<?>)", "(<?>!=<?>)", "(<I>{<|>}2)");
    }
    return dice.percent(4) && kind != Scalar.TEXT ? "null" : dice.of(Templates.literals(kind));
  }

  @Nullable Term reference(Scope scope, Predicate<Kind> fits) {
    List<Term> fitting = scope.references(dice).stream().filter(t -> fits.test(t.kind())).toList();
    return fitting.isEmpty() ? null : dice.pick(fitting);
  }

  private String identityTest(Scope scope) {
    Term one = reference(scope, Row.class::isInstance);
    Term other = reference(scope, Row.class::isInstance);
    return one == null || other == null
        ? leaf(Scalar.BOOL, scope)
        : "(" + one.text() + dice.of("==", "!=") + other.text() + ")";
  }

  /** Sets a variable or a field of the current member to a value of its kind. */
  String assignment(Scope scope, int depth) {
    Term target = new Term("total", Scalar.INT);
    if (!scope.loops().isEmpty()
        && scope.loops().get(0).member() instanceof Row row
        && dice.percent(75)) {
      String field = dice.pick(row.names());
      if (Scalar.USUAL.contains(row.fields().get(field))) {
        target = new Term(dice.of("", "", "", "~.") + field, row.fields().get(field));
      }
    }
    Scalar kind = (Scalar) target.kind();
    // A remainder keeps an integer that feeds on itself small.
    return target.text()
        + fill(
            scope.withoutWrites(),
            depth,
            kind,
            kind == Scalar.INT ? dice.of("=<I>%50", "+=<I>%9") : "=<=>");
  }

  /** Any value for a field: mostly a scalar, sometimes a record or a sequence. */
  Term any(Scope scope, int depth) {
    int way = dice.below(100);
    Term object = way < 10 ? reference(scope, kind -> !(kind instanceof Scalar)) : null;
    if (object != null) {
      return object;
    } else if (way < 15 && depth > 0 && scope.depth() < MOST_LOOPS) {
      return sequence(scope, depth - 1);
    } else if (way < 17) {
      return new Term(fill(scope, 0, "if(<B>,<T>,<N>)", "ifn(<D>,<I>)"), Scalar.OPAQUE);
    }
    return scalar(scope, depth);
  }

  Term scalar(Scope scope, int depth) {
    Scalar kind = someKind(scope);
    return new Term(of(kind, scope, depth), kind);
  }

  /** A value that many members share, to group, sort or join by. */
  Term key(Scope scope, int depth) {
    if (!dice.isPortable() && dice.percent(6)) {
      return new Term(fill(scope, 0, Templates.MIXED_KEYS), Scalar.OPAQUE);
    }
    Term field = dice.percent(60) ? reference(scope, Scalar.USUAL::contains) : null;
    return field != null ? field : scalar(scope, Math.min(depth, 1));
  }

  /** A short sequence for each member: a group, a window, a subquery, and some work on it. */
  Term sequence(Scope scope, int depth) {
    Term sequence = dice.percent(85) ? reference(scope, Many.class::isInstance) : null;
    if (sequence == null) {
      sequence = freshSequence(scope);
    }
    for (int steps = dice.pick(List.of(0, 0, 1, 1, 2)); steps > 0; steps--) {
      sequence = chains.step(sequence, scope, depth);
    }
    return sequence;
  }

  private Term freshSequence(Scope scope) {
    int way = dice.below(10);
    List<Term> tables = scope.named().stream().filter(term -> term.kind() instanceof Many).toList();
    if (way < 4 && scope.positional()) {
      String window = dice.of("[-1:1]", "[-2:0]", "[:0]", "[1:]", "[-3:-1]", "[0:2]");
      Kind member = scope.loops().get(0).member();
      String field = member instanceof Row row ? dice.pick(row.names()) : null;
      return field == null || scope.isVariable(field) || way == 0
          ? Term.sequence("~" + window, member)
          : Term.sequence(field + window, member.lent().fields().get(field));
    } else if (way < 7 && !tables.isEmpty() && scope.depth() <= 1) {
      return dice.pick(tables);
    } else if (way == 8 && dice.percent(60)) {
      return Term.sequence(fill(scope, 1, "<T>.split{||@b}(\"{a| |b|é}\")"), Scalar.TEXT);
    } else if (way == 7) {
      return Term.sequence(fill(scope, 0, "to(ifn(<I>%4,0))"), Scalar.INT);
    }
    Scalar kind = Scalar.usual(dice);
    return Term.sequence(fill(scope, 0, kind, "[<=>,<=>,<=>]"), kind);
  }

  /** One value from a sequence. */
  String summary(Scalar kind, Term sequence, Scope scope, int depth) {
    Row row = sequence.member() instanceof Row member ? member : Row.EMPTY;
    List<String> fields =
        row.names().stream().filter(f -> kind.includes(row.fields().get(f))).toList();
    if (dice.percent(35) && (kind.includes(sequence.member()) || !fields.isEmpty())) {
      String member = chains.oneMember(sequence, scope, depth).text();
      return fields.isEmpty() ? member : member + "." + dice.pick(fields);
    }
    if (kind.includes(sequence.member()) && dice.percent(40)) {
      String name =
          kind == Scalar.INT || kind == Scalar.NUMBER
              ? dice.of("sum", "min", "max")
              : kind == Scalar.REAL ? dice.of("avg", "max") : dice.of("min", "max");
      return name + "(" + sequence.text() + ")";
    }
    String call = fill(scope.inside(sequence), depth, kind, Templates.summaries(kind));
    return sequence.text() + "." + call;
  }
}

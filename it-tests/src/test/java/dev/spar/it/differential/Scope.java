package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Many;
import dev.spar.it.differential.Kind.Row;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * What an expression can refer to.
 *
 * @param named cells and variables
 * @param loops the sequences that are being looped over, innermost first
 * @param made the fields that {@code new} or {@code derive} has made so far
 * @param positional whether the innermost loop has positions and neighbours
 * @param writes whether the expression may assign
 */
record Scope(List<Term> named, List<Term> loops, Row made, boolean positional, boolean writes) {
  /** A level that {@code get} counts. */
  private static final Term NEW_RECORDS = Term.sequence("~", Kind.Scalar.OPAQUE);

  static Scope of(List<Term> named, boolean writes) {
    return new Scope(List.copyOf(named), List.of(), Row.EMPTY, false, writes);
  }

  Scope inside(Term sequence) {
    List<Term> deeper = new ArrayList<>(loops);
    deeper.add(0, sequence);
    return new Scope(named, deeper, Row.EMPTY, true, writes);
  }

  /** The scope in which the innermost loop's call stands. */
  Scope outer() {
    return new Scope(named, loops.subList(1, loops.size()), Row.EMPTY, false, writes);
  }

  Scope making(Row fields) {
    List<Term> levels = new ArrayList<>(loops);
    levels.add(1, NEW_RECORDS);
    return new Scope(named, levels, fields, positional, writes);
  }

  int depth() {
    return (int) loops.stream().filter(loop -> !loop.equals(NEW_RECORDS)).count();
  }

  Scope withoutOuterLoops() {
    return new Scope(named, loops.subList(0, 1), made, positional, writes);
  }

  Scope withoutPositions() {
    return new Scope(named, loops, made, false, writes);
  }

  Scope withoutWrites() {
    return new Scope(named, loops, made, positional, false);
  }

  /** Ways to read a member, a field or a variable, the likelier ones several times. */
  List<Term> references(Dice dice) {
    List<Term> found = new ArrayList<>();
    Set<String> hidden = new HashSet<>();
    for (int level = 0; level < loops.size(); level++) {
      Term loop = loops.get(level);
      for (int copies = level == 0 ? 2 : 1; copies > 0; copies--) {
        String member = level == 0 ? "~" : "get(" + level + ")";
        boolean neighbour = level == 0 && positional && dice.percent(12);
        found.add(new Term(neighbour ? member + offset(dice) : member, loop.member()));
        for (var field : loop.member().lent().fields().entrySet()) {
          String text = field(field.getKey(), level, hidden.contains(field.getKey()), dice);
          addPaths(new Term(text, field.getValue()), found);
        }
      }
      hidden.addAll(loop.member().lent().fields().keySet());
    }
    made.fields()
        .forEach(
            (name, kind) -> {
              if (!hidden.contains(name)) {
                found.add(new Term(name, kind));
                found.add(new Term(positional && !isVariable(name) ? name + "[-1]" : name, kind));
              }
            });
    if (loops.isEmpty() || dice.percent(40)) {
      named.stream()
          .filter(term -> !(term.kind() instanceof Many))
          .forEach(t -> addPaths(t, found));
    }
    if (dice.percent(10) && !dice.isPortable()) {
      // A.F is the first member's field, unless a loop runs over A.
      for (Term table : named) {
        table
            .kind()
            .lent()
            .fields()
            .forEach((name, kind) -> found.add(new Term(table.text() + "." + name, kind)));
      }
    }
    return found;
  }

  private String field(String name, int level, boolean hidden, Dice dice) {
    Term loop = loops.get(level);
    int way = dice.below(20);
    if (loop.member() instanceof Many) {
      String group = level == 0 ? "~" : "get(" + level + ")";
      return way < 10 && !hidden
          ? name
          : group + dice.of(".m(1).", ".m(-1).", ".m(2).", ".") + name;
    } else if (way == 0 && loop.isName() && !dice.isPortable()) {
      return loop.text() + "." + name;
    } else if (level > 0) {
      return hidden || way < 6 ? "get(" + level + "," + name + ")" : name;
    }
    return switch (way) {
      case 1, 2 -> "~." + name;
      case 3 -> "#" + (loop.member().lent().names().indexOf(name) + 1);
      case 4, 5 -> positional && !isVariable(name) ? name + offset(dice) : name;
      case 6 -> positional ? "~" + offset(dice) + "." + name : name;
      default -> name;
    };
  }

  boolean isVariable(String name) {
    return named.stream().anyMatch(term -> term.text().equals(name));
  }

  private static String offset(Dice dice) {
    return dice.of("[-1]", "[-1]", "[1]", "[-2]", "[4]", "[0]", "[#%3-1]");
  }

  private static void addPaths(Term start, List<Term> into) {
    into.add(start);
    if (start.kind() instanceof Row row) {
      row.fields()
          .forEach((name, kind) -> addPaths(new Term(start.text() + "." + name, kind), into));
    }
  }
}

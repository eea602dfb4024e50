package dev.spar.it.differential;

import dev.spar.it.differential.Chains.Fields;
import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;

/** Writes the calls that combine two inputs. */
final class Joins {
  private final Dice dice;
  private final Expressions expressions;

  Joins(Dice dice, Expressions expressions) {
    this.dice = dice;
    this.expressions = expressions;
  }

  /** Looks up the records of a sequence or cursor in a {@link Tables#dimension}. */
  Term lookUp(Term input, Term dimension, Scope scope) {
    boolean byText = dice.percent(30);
    Scalar kind =
        byText ? Scalar.TEXT : dice.isPortable() || dice.percent(80) ? Scalar.INT : Scalar.NUMBER;
    int way = dice.below(10);
    Scope keyScope = way < 4 || way == 5 || way == 6 ? scope.making(Row.EMPTY) : scope;
    String key =
        expressions.of(
            kind, dice.isPortable() ? keyScope.withoutPositions() : keyScope, dice.below(2));
    // An integer matches the string of its digits.
    boolean asCode = kind == Scalar.INT && !dice.isPortable() && dice.percent(10);
    key = asCode ? "string(" + key + ")" : key;
    String target = dimension.text() + (byText ? ":tag" : dice.of("", ":code"));
    Row row = (Row) input.member();
    if (way < 4) {
      String field = dice.name("f");
      String options = dice.of("", "", "@i", "@d", "§@1");
      return input.then(
          "derive(%s:%s).switch%s(%2$s,%s)".formatted(key, field, options, target),
          row.with(field, options.equals("@d") ? (asCode ? Scalar.TEXT : kind) : Tables.DIMENSION));
    } else if (way < 5) {
      return input.then("join" + dice.of("@i(", "@d(") + key + "," + target + ")");
    } else if (way < 7 && !byText) {
      String field = dice.name("f");
      String part = dice.of("", "", "tag", "rate");
      String found = "%s.find%s(%s)".formatted(dimension.text(), dice.of("", "", "@b"), key);
      return part.isEmpty()
          ? input.then("derive(%s:%s)".formatted(found, field), row.with(field, Tables.DIMENSION))
          : input.then(
              "derive(%s.%s:%s)".formatted(found, part, field),
              row.with(field, Tables.DIMENSION.fields().get(part)));
    }
    Scope inMatch = scope.outer().inside(Term.sequence("~", dimension.member())).withoutPositions();
    Fields fields = expressions.chains.fields(row, 2, made -> expressions.scalar(inMatch, 1));
    String call =
        "join" + dice.of("(", "(", "@i(") + key + "," + target + "," + fields.text() + ")";
    return input.then(call, fields.row());
  }

  Term combine(Term left, Term right, Scope outer) {
    Scalar kind = expressions.someKind(outer.inside(left));
    Scope scope = outer.withoutWrites();
    String leftKey = key(kind, left, scope);
    String rightKey = inAnotherType(kind, key(kind, right, scope));
    String a = dice.name("f");
    String b = dice.name("f");
    Row pair = Row.EMPTY.with(a, left.member()).with(b, right.member());
    String operands = "(%s:" + a + ",%s;%s:" + b + ",%s)";
    String plain = operands.formatted(left.text(), leftKey, right.text(), rightKey);
    Term sortedLeft = left.then("sort(" + leftKey + ")");
    Term sortedRight = right.then("sort(" + rightKey + ")");
    String options = dice.of("", "", "1", "f");
    String at = options.isEmpty() ? "" : "@" + options;
    // Only esProc orders the rows of a join otherwise.
    return switch (dice.isPortable() ? 4 + dice.below(6) : dice.below(10)) {
      case 0, 1 -> Term.sequence("join" + at + plain, pair);
      case 2 ->
          Term.sequence(
              "join@m"
                  + options
                  + operands.formatted(sortedLeft.text(), leftKey, sortedRight.text(), rightKey),
              pair);
      case 3 ->
          Term.sequence(
              "joinx"
                  + at
                  + operands.formatted(cursor(sortedLeft), leftKey, cursor(sortedRight), rightKey)
                  + ".fetch()",
              pair);
      case 4 -> new Term("join" + dice.of("@i", "@d") + plain, left.kind());
      case 5 -> {
        String condition = expressions.of(Scalar.BOOL, scope.inside(right).withoutPositions(), 1);
        String inputs =
            "(%s.to(4):%s;%s:%s,%s)".formatted(left.text(), a, right.text(), b, condition);
        yield Term.sequence(dice.of("xjoin", "xjoin@1") + inputs, pair);
      }
      case 6 -> {
        String targets = right.text() + ".id(" + rightKey + ")," + leftKey + ")";
        yield dice.percent(50)
            ? left.then("align(" + targets)
            : left.then("align@a(" + targets, left.kind());
      }
      case 7 ->
          Term.sequence("join@p(%s:%s;%s:%s)".formatted(left.text(), a, right.text(), b), pair);
      default -> withItself(left, leftKey, scope);
    };
  }

  /** Combines two selections from one sequence, which tells whether records keep their identity. */
  private Term withItself(Term input, String key, Scope scope) {
    Term one = input.then(expressions.fill(scope.inside(input), 1, "select(<B>)"));
    Term other =
        input.then(expressions.fill(scope.inside(input), 1, "select(<B>)", "to(3)", "rvs()"));
    if (dice.percent(50)) {
      return new Term(
          "(" + one.text() + dice.of("|", "&", "^", "\\") + other.text() + ")", input.kind());
    }
    if (!dice.isPortable() && dice.percent(20)) {
      String options = dice.of("ou", "oi", "od");
      return new Term(
          "[%s,%s].merge@%s(%s)".formatted(one.text(), other.text(), options, key), input.kind());
    }
    one = one.then("sort(" + key + ")");
    other = other.then("sort(" + key + ")");
    String call = dice.of("", "", "@u", "@i", "@d") + "(" + key + ")";
    return new Term(
        dice.percent(50)
            ? "[" + one.text() + "," + other.text() + "].merge" + call
            : "[" + cursor(one) + "," + cursor(other) + "].mergex" + call + ".fetch()",
        input.kind());
  }

  /** Sometimes, an equal key of a type that must match it. */
  private String inAnotherType(Scalar kind, String key) {
    if (dice.isPortable() || dice.percent(70)) {
      return key;
    }
    String conversion =
        switch (kind) {
          case INT, LONG -> dice.of("string(%s)", "decimal(%s)", "float(%s)");
          case NUMBER, REAL -> "decimal(%s)";
          case MONEY -> dice.of("float(%s)", "(%s*decimal(\"1.0\"))");
          case DATE -> dice.of("datetime(%s)", "datetime(long(%s))");
          default -> "%s";
        };
    return conversion.formatted(key);
  }

  private String key(Scalar kind, Term input, Scope scope) {
    Scope inside = scope.inside(Term.sequence("~", input.member())).withoutPositions();
    return expressions.of(kind, inside, dice.percent(70) ? 0 : 1);
  }

  private static String cursor(Term sequence) {
    return "ifn(" + sequence.text() + ",[]).cursor()";
  }
}

package dev.spar.it.differential;

import dev.spar.it.differential.Kind.Row;
import dev.spar.it.differential.Kind.Scalar;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes cursors that read several files, each of any format, in turn or side by side. */
final class Cursors {
  private static final String[] STEPS =
      Templates.lines("select(<B>)  select(id>{2|5|99})  select(id<{1|4|9})  sortx(id)");

  /** These bisect an ordered file. */
  private static final String[] SEARCHES = {
    "file(\"t{9|40|80}.csv\").iselect@tc({3:9|[1,2,7,30,31,79]|35:99|5},id)",
    "file(\"t{9|40|80}.blocks.btx\").iselect@b({3:9|[1,2,7,30,31,79]|35:99|5},id)"
  };

  private final Dice dice;
  private final Tables tables;
  private final Expressions expressions;

  Cursors(Dice dice, Tables tables, Expressions expressions) {
    this.dice = dice;
    this.tables = tables;
    this.expressions = expressions;
  }

  Term combined(Scope outer) {
    DataFiles family = tables.family();
    return switch (dice.below(9)) {
      case 0, 1, 2, 3 -> concatenation(family, outer, 1);
      case 4, 5 -> merge(family, outer);
      case 6, 7 -> mergeJoin(family, outer);
      default -> joinToFile(family, outer);
    };
  }

  /** A cursor that ascends by {@code id}. */
  private Term input(DataFiles family, Scope outer) {
    Term file =
        family == DataFiles.FACTS && dice.percent(12)
            ? Term.sequence(dice.expand(dice.of(SEARCHES)), family.row)
            : tables.file(family, true, false);
    Scope inside = outer.inside(Term.sequence("~", family.row)).withoutPositions();
    return dice.percent(40) ? file.then(expressions.fill(inside, 1, STEPS)) : file;
  }

  private Term concatenation(DataFiles family, Scope outer, int depth) {
    String inputs =
        Stream.generate(
                () ->
                    depth > 0 && dice.percent(15)
                        ? concatenation(family, outer, depth - 1)
                        : dice.percent(15) ? merge(family, outer) : input(family, outer))
            .limit(2L + dice.below(2))
            .map(Term::text)
            .collect(Collectors.joining(",", "[", "]."));
    return Term.sequence(inputs + dice.of("conjx()", "conjx()", "mcursor().cursor()"), family.row);
  }

  private Term merge(DataFiles family, Scope outer) {
    String inputs =
        input(family, outer).text() + "," + dice.several(2, () -> input(family, outer).text());
    return Term.sequence(
        "[%s].mergex%s(id)".formatted(inputs, dice.of("", "", "@u", "@i", "@d")), family.row);
  }

  private Term mergeJoin(DataFiles family, Scope outer) {
    String key = dice.of("id", "id", "k", "s");
    String order = key.equals("id") ? "" : ".sortx(" + key + ")";
    String left = dice.name("f");
    String right = dice.name("f");
    String call =
        "joinx%s(%s%s:%s,%s;%s%3$s:%s,%5$s)"
            .formatted(
                dice.of("", "", "@1", "@f"),
                input(family, outer).text(),
                order,
                left,
                key,
                input(family, outer).text(),
                right);
    return Term.sequence(call, Row.EMPTY.with(left, family.row).with(right, family.row));
  }

  private Term joinToFile(DataFiles family, Scope outer) {
    String field = dice.name("t");
    String dimension = "file(\"t%s.blocks.btx\")".formatted(dice.of("4", "9", "17"));
    return concatenation(family, outer, 0)
        .then(
            "joinx%s(%s,%s:id,s:%s)"
                .formatted(dice.of("", "@i"), dice.of("k", "n", "id"), dimension, field),
            family.row.with(field, Scalar.TEXT));
  }
}

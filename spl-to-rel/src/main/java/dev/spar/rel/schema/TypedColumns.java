package dev.spar.rel.schema;

import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.exec.Batch;
import dev.spar.core.exec.Execution;
import dev.spar.core.loop.MemberExpr;
import dev.spar.core.step.BatchStep;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import dev.spar.rel.algebra.Mistyped;
import dev.spar.rel.algebra.SqlTypes;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Picks the columns that a query uses from a table's rows, and sees to it that those which it
 * inspects hold what their SQL types promise.
 *
 * @param fields all of the table's; none if its members are plain values
 * @param blank further fields, which are left null
 * @param exact whether a fraction among integers matters. Steps take any mixture of numbers
 */
public record TypedColumns(
    List<String> fields, List<Wanted> wanted, List<String> blank, boolean exact)
    implements BatchStep {
  /**
   * @param types the {@link Type#bit}s from which it was typed; -1 if any value will do
   */
  record Wanted(int position, String name, int types) {}

  @Override
  public Seq apply(Batch batch, Execution run) {
    Column members = batch.column();
    if (fields.isEmpty() && batch.size() > 0 && members.store() != null) {
      throw new Mistyped("a table that began with no records has some further on");
    }
    Column[] columns = new Column[wanted.size() + blank.size()];
    String[] names = new String[columns.length];
    for (int i = wanted.size(); i < columns.length; i++) {
      names[i] = blank.get(i - wanted.size());
      columns[i] = Column.nulls(batch.size());
    }
    for (int i = 0; i < wanted.size(); i++) {
      Wanted column = wanted.get(i);
      names[i] = column.name;
      columns[i] =
          checked(fields.isEmpty() ? members : field(members, fields, column.position), column);
    }
    return run.table(Shape.of(names), columns, batch.size());
  }

  static Column field(Column records, List<String> fields, int position) {
    String name = fields.get(position);
    return fields.indexOf(name) < position
        ? Columns.field(records, position)
        : Columns.fields(records, Shape.of(name))[0];
  }

  /** Exactly: a column also remembers the types of values that it no longer has. */
  static int typesOf(Column values) {
    if (values.size() > 0 && values.type() != Type.OTHER) {
      return values.types();
    }
    int bits = 0;
    for (int i = 0; i < values.size(); i++) {
      bits |= (values instanceof WordColumn words ? words.typeAt(i) : Type.of(values.get(i))).bit();
    }
    return bits;
  }

  /** Whether it counts as text although some of its values are not strings. */
  static boolean isMixed(int types) {
    return SqlTypes.nameOf(types) == SqlTypeName.VARCHAR
        && (types & ~(Type.NULL.bit() | Type.STRING.bit())) != 0;
  }

  private Column checked(Column values, Wanted column) {
    SqlTypeName declared = SqlTypes.nameOf(column.types);
    if (declared == SqlTypeName.ANY) {
      return values;
    }
    int allowed =
        Type.NULL.bit()
            | switch (declared) {
              case BIGINT -> exact ? SqlTypes.INTEGERS : SqlTypes.NUMBERS;
              case DOUBLE, DECIMAL -> SqlTypes.NUMBERS;
              case TIMESTAMP -> SqlTypes.DATES;
              case VARCHAR -> Type.STRING.bit();
              default -> column.types;
            };
    if ((values.types() & ~allowed) == 0) {
      return values;
    }
    boolean isText = declared == SqlTypeName.VARCHAR && (column.types & ~Type.NULL.bit()) != 0;
    ColumnBuilder checked = new ColumnBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      Object value = values.get(i);
      if (value == null || (Type.of(value).bit() & allowed) != 0) {
        checked.add(value);
      } else if (isText && Type.of(value).isScalar()) {
        checked.add(Texts.of(value));
      } else {
        throw new Mistyped(
            "the first rows made the column %s a %s, but it also holds %s"
                .formatted(column.name, declared, Values.describe(value)));
      }
    }
    return checked.build();
  }

  @Override
  public Origin origin() {
    return Origin.NEW;
  }

  @Override
  public List<MemberExpr> expressions() {
    return List.of();
  }

  @Override
  public String toString() {
    return wanted.stream()
        .map(column -> column.name + (column.types < 0 ? "" : " " + SqlTypes.nameOf(column.types)))
        .collect(Collectors.joining(", ", "columns(", ")"));
  }
}

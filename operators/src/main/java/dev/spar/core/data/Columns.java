package dev.spar.core.data;

import dev.spar.core.error.SplException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Joins columns end to end, and reads the fields of a column of records. */
public final class Columns {
  private Columns() {}

  /** The same values, records included, in the narrowest kind of column. The parts are unharmed. */
  public static Column concat(List<Column> allParts) {
    List<Column> parts = new ArrayList<>(allParts.size());
    long total = 0;
    for (Column part : allParts) {
      if (part.size > 0) {
        parts.add(part);
        total += part.size;
      }
    }
    if (total > Integer.MAX_VALUE - 8) {
      throw SplException.outOfMemory();
    }
    if (parts.size() <= 1) {
      return parts.isEmpty() ? emptyLike(allParts) : parts.get(0).share();
    }
    return concat(parts, (int) total);
  }

  /** It keeps a scalar type, for a file that is to be written with no rows. */
  private static Column emptyLike(List<Column> parts) {
    for (Column part : parts) {
      if (part instanceof LogicalColumn) {
        return part.copy(0, 0);
      }
      if (part.declaredType() != Type.NULL) {
        return Column.nulls(part.declaredType(), 0);
      }
    }
    return Column.empty();
  }

  public static Column concat(Column first, Column second) {
    return concat(List.of(first, second));
  }

  private static Column concat(List<Column> parts, int total) {
    boolean words = true;
    boolean coded = true;
    boolean onePool = true;
    boolean text = true;
    boolean decimals = false;
    boolean instants = false;
    Pool pool = null;
    for (Column part : parts) {
      words &= part instanceof WordColumn;
      decimals |= part instanceof DecimalColumn;
      instants |= part instanceof InstantColumn;
      if (part instanceof CodedColumn codes) {
        pool = pool == null ? codes.pool() : pool;
        onePool &= pool == codes.pool();
        text &= codes.pool() instanceof Strings;
      } else {
        coded &= part.type() == Type.NULL;
      }
    }
    if (words) {
      return concatWords(parts, total);
    }
    if (coded && pool != null && onePool) {
      return concatCodes(pool, parts, total);
    }
    Column joined = null;
    if (decimals) {
      joined = DecimalColumn.concat(parts, total);
    } else if (instants) {
      joined = InstantColumn.concat(parts, total);
    } else if (coded && text) {
      joined = TextColumns.concat(parts, total);
    }
    return joined != null ? joined : concatBoxed(parts, total);
  }

  static WordColumn concatWords(List<Column> parts, int total) {
    Type type = ((WordColumn) parts.get(0)).typeAt(0);
    boolean tagged = false;
    for (Column part : parts) {
      tagged |= ((WordColumn) part).tags() != null || ((WordColumn) part).typeAt(0) != type;
    }
    long[] words = new long[total];
    byte[] tags = tagged ? new byte[total] : null;
    int at = 0;
    for (Column each : parts) {
      WordColumn part = (WordColumn) each;
      System.arraycopy(part.words(), 0, words, at, part.size);
      byte[] partTags = part.tags();
      if (tags != null && partTags != null) {
        System.arraycopy(partTags, 0, tags, at, part.size);
      } else if (tags != null) {
        Arrays.fill(tags, at, at + part.size, part.typeAt(0).tag());
      }
      at += part.size;
    }
    for (int i = 0; type == Type.NULL && i < parts.size(); i++) {
      type = ((WordColumn) parts.get(i)).untaggedType();
    }
    return new WordColumn(type, words, total, tags);
  }

  private static Column concatCodes(Pool pool, List<Column> parts, int total) {
    int first = parts.get(0) instanceof CodedColumn head ? head.first() : 0;
    int next = first;
    for (Column part : parts) {
      boolean follows =
          part instanceof CodedColumn run && run.explicitCodes() == null && run.first() == next;
      next = follows ? next + part.size : -1;
    }
    if (next >= 0) {
      return CodedColumn.range(pool, first, next);
    }
    int[] codes = new int[total];
    boolean hasNulls = false;
    int at = 0;
    for (Column part : parts) {
      if (part instanceof CodedColumn coded) {
        System.arraycopy(coded.codes(), 0, codes, at, part.size);
      } else {
        Arrays.fill(codes, at, at + part.size, -1);
      }
      hasNulls |= part.mayHold(Type.NULL);
      at += part.size;
    }
    return new CodedColumn(pool, codes, total, hasNulls);
  }

  private static Column concatBoxed(List<Column> parts, int total) {
    @Nullable Object[] values = new Object[total];
    int types = 0;
    int at = 0;
    for (Column part : parts) {
      if (part instanceof ObjectColumn boxed) {
        System.arraycopy(boxed.values(), 0, values, at, part.size);
      } else {
        for (int i = 0; i < part.size; i++) {
          values[at + i] = part.get(i);
        }
      }
      types |= part.types();
      at += part.size;
    }
    return new ObjectColumn(values, total, types);
  }

  /** Extends a column that the caller holds, in time that is amortised over the values added. */
  static Column append(Column held, Column values) {
    int count = values.size;
    if (count * 4L >= held.size) {
      return concat(held, values);
    }
    Column result = held.extensible();
    for (int i = 0; i < count; i++) {
      result = result.write(result.size, values.get(i));
    }
    return result;
  }

  /** The indexes of the values that are not null. */
  public static int[] present(Column values) {
    Ints indexes = new Ints(values.size);
    for (int i = 0; i < values.size; i++) {
      if (!values.isNull(i)) {
        indexes.add(i);
      }
    }
    return indexes.toArray();
  }

  /** The values at the same indexes of each column. */
  public static Column[] gather(Column[] columns, int[] indexes) {
    Column[] picked = new Column[columns.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = columns[i].gather(indexes);
    }
    return picked;
  }

  /** Joins the first columns of all the parts, then the second, and so on. There must be a part. */
  public static Column[] concatEach(List<Column[]> parts) {
    Column[] joined = new Column[parts.get(0).length];
    Arrays.setAll(joined, i -> concat(parts.stream().map(part -> part[i]).toList()));
    return joined;
  }

  /** The same range of each column. */
  public static Column[] slice(Column[] columns, int from, int to) {
    Column[] ranges = new Column[columns.length];
    for (int i = 0; i < ranges.length; i++) {
      ranges[i] = columns[i].slice(from, to);
    }
    return ranges;
  }

  /** A field of each record, by position; null for a null member. */
  public static Column field(Column records, int field) {
    Store store = records.store();
    if (store != null) {
      return store.field((CodedColumn) records, field, 0, records.size);
    }
    ColumnBuilder values = new ColumnBuilder(records.size);
    for (int i = 0; i < records.size; i++) {
      Rec record = recordAt(records, i);
      values.add(record == null || field >= record.shape().size() ? null : record.get(field));
    }
    return values.build();
  }

  /** The fields that a shape names, of each record; null for a null member or a missing field. */
  public static Column[] fields(Column records, Shape shape) {
    Column[] fields = new Column[shape.size()];
    Store store = records.store();
    for (int field = 0; field < fields.length; field++) {
      if (store == null) {
        fields[field] = fieldOfEach(records, shape, field);
      } else {
        int source = placeIn(store.shape(), shape, field);
        fields[field] = source < 0 ? Column.nulls(records.size) : field(records, source);
      }
    }
    return fields;
  }

  private static Column fieldOfEach(Column records, Shape shape, int field) {
    ColumnBuilder values = new ColumnBuilder(records.size);
    for (int i = 0; i < records.size; i++) {
      Rec record = recordAt(records, i);
      int source = record == null ? -1 : placeIn(record.shape(), shape, field);
      values.add(record == null || source < 0 ? null : record.get(source));
    }
    return values.build();
  }

  /** Prefers the same position, since names may repeat. */
  private static int placeIn(Shape actual, Shape wanted, int field) {
    String name = wanted.name(field);
    return field < actual.size() && actual.name(field).equals(name) ? field : actual.indexOf(name);
  }

  private static @Nullable Rec recordAt(Column records, int index) {
    Object member = records.get(index);
    if (member != null && !(member instanceof Rec)) {
      throw SplException.typeMismatch(
          "records are needed, but member " + (index + 1) + " is " + Type.of(member).description());
    }
    return (Rec) member;
  }
}

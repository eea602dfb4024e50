package dev.spar.core.search;

import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.ColumnBuilder;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import dev.spar.core.key.Codes;
import dev.spar.core.value.Texts;
import dev.spar.core.value.ValueKey;
import dev.spar.core.value.Values;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds records by key. A key field that holds a record stands for that record's key, and a member
 * that is no record is its own key.
 */
public final class RecordFinder {
  private RecordFinder() {}

  /** The index of the first member with this key, a sequence if it has several parts; or -1. */
  public static int find(Seq sequence, @Nullable Object key) {
    Seq members = sequence.snapshot();
    Shape shape = keyedShape(members);
    if (shape == null) {
      return key instanceof Seq || !Codes.mayMeet(members.column(), key)
          ? Lookups.first(members, key)
          : Arrays.stream(Lookups.allCodes(members, key)).findFirst().orElse(-1);
    }
    if (shape.hasTimeKey()) {
      return latestVersion(members, shape.key(), spread(key));
    }
    @Nullable Object[] parts = parts(members, shape, key);
    if (parts.length < shape.key().length) {
      return -1;
    }
    HashIndex index = Lookups.index(members, parts.length);
    @Nullable Object[] plain = plain(parts);
    int found;
    if (index != null && index.isReady(members)) {
      found = index.firstWithKey(plain, members.size());
    } else {
      found = scan(members, plain, 0);
      Lookups.charge(index, found < 0 ? members.size() : found);
    }
    return found < 0 || plain == parts || holdsRecordsAlike(members.get(found), parts) ? found : -1;
  }

  /** Likewise for many keys of one part; null where they must be looked for one by one. */
  public static int @Nullable [] findEach(Seq sequence, Column keys, boolean sorted) {
    Seq members = sequence.snapshot();
    Store store = members.column().store();
    if (store == null
        || store.shape().key().length != 1
        || store.shape().hasTimeKey()
        || !((CodedColumn) members.column()).isWholePool()) {
      return null;
    }
    return Lookups.firstOfEach(members, 1, store.column(store.shape().key()[0]), keys, sorted);
  }

  /** Where a key is or would be, given that the members ascend by key. */
  public static IndexRange bisect(Seq members, @Nullable Object key) {
    Shape shape = keyedShape(members);
    if (shape == null) {
      return IndexRange.of(members).holding(members, key);
    }
    if (members.readyColumn() instanceof CodedColumn rows
        && rows.pool() instanceof Store store
        && !rows.mayHold(Type.NULL)
        && store.shape() == shape
        && store.column(shape.key()[0]) instanceof WordColumn keys
        && IndexRange.areIntegers(keys, key)) {
      long[] integers = keys.words();
      long wanted = Type.LONG.word(key);
      return IndexRange.of(members).zeros(i -> Long.compare(integers[rows.code(i)], wanted));
    }
    @Nullable Object[] parts = plain(parts(members, shape, key)).clone();
    boolean[] asText = new boolean[parts.length];
    for (int part = 0; part < parts.length; part++) {
      asText[part] = holdsCodes(members, part);
      Object other = Codes.otherSpelling(parts[part]);
      if (asText[part]) {
        parts[part] = other instanceof String ? other : parts[part];
      } else if (other != null
          && Codes.areUnlike(keyPart(members, members.size() - 1, part), parts[part])) {
        parts[part] = other;
      }
    }
    return IndexRange.of(members)
        .zeros(
            i -> {
              int order = 0;
              for (int part = 0; order == 0 && part < parts.length; part++) {
                Object own = keyPart(members, i, part);
                order =
                    asText[part]
                        ? Codes.compare(own, parts[part])
                        : Values.compare(own, parts[part]);
              }
              return order;
            });
  }

  /**
   * Whether {@link #bisect} is the way to find a key: not among codes, whose order takes a scan to
   * tell.
   */
  public static boolean suitsBisection(Seq members, @Nullable Object key) {
    Shape shape = keyedShape(members);
    if (shape == null) {
      return key instanceof Seq || !Codes.mayMeet(members.column(), key);
    }
    Store store = members.column().store();
    if (store != null && !(key instanceof Seq)) {
      Column keys = store.column(shape.key()[0]);
      return !Codes.mayBeMixed(keys) && !Codes.mayMeet(keys, key);
    }
    @Nullable Object[] parts = parts(members, shape, key);
    for (int part = 0; part < parts.length; part++) {
      if (mayHoldCodes(members, part)
          || Codes.areUnlike(keyPart(members, members.size() - 1, part), parts[part])) {
        return false;
      }
    }
    return true;
  }

  /** Whether a part of the key holds both integers and strings, and so ascends as text. */
  private static boolean holdsCodes(Seq members, int part) {
    return mayHoldCodes(members, part)
        && Codes.areMixed(columns(members.column(), part + 1, new HashSet<>())[part]);
  }

  /**
   * Records that are not of one store are judged by the first and the last, since digits precede
   * letters.
   */
  private static boolean mayHoldCodes(Seq members, int part) {
    Store store = members.column().store();
    return store != null
        ? Codes.mayBeMixed(store.column(store.shape().key()[part]))
        : Codes.areUnlike(keyPart(members, 0, part), keyPart(members, members.size() - 1, part));
  }

  private static @Nullable Object keyPart(Seq members, int index, int part) {
    return plain(part(members.get(index), part), null);
  }

  /** Builds the index now, and checks that no key occurs twice. */
  public static void index(Seq sequence) {
    Seq members = sequence.snapshot();
    Shape shape = members.shape();
    if (shape == null) {
      return;
    }
    requireKey(shape);
    HashIndex kept = Lookups.index(members, shape.key().length);
    HashIndex index = kept != null ? kept : HashIndex.of(members, shape.key().length, null);
    boolean hashed = index.cover(members);
    Set<ValueKey> seen = new HashSet<>();
    for (int i = 0; i < members.size(); i++) {
      if (hashed
          ? index.next(i, members.size()) >= 0
          : !seen.add(new ValueKey(plain(members.get(i), null)))) {
        String key = Texts.of(Objects.requireNonNullElse(plain(members.get(i), null), "null"));
        throw new SplException(ErrorCode.DUPLICATE_KEY, "the key " + key + " is a duplicate");
      }
    }
  }

  public static void requireKey(Shape shape) {
    if (!shape.hasKey()) {
      throw SplException.badArgument("these records have no primary key")
          .hint("Set one with T.keys(F).");
    }
  }

  /** The indexes of the members whose keys begin with these parts. */
  static int[] all(Seq members, @Nullable Object[] parts) {
    @Nullable Object[] plain = plain(parts);
    HashIndex index = Lookups.index(members, parts.length);
    Ints found = new Ints();
    if (index != null && index.isReady(members)) {
      for (int i = index.firstWithKey(plain, members.size());
          i >= 0;
          i = index.next(i, members.size())) {
        found.add(i);
      }
    } else {
      Lookups.charge(index, members.size());
      for (int i = scan(members, plain, 0); i >= 0; i = scan(members, plain, i + 1)) {
        found.add(i);
      }
    }
    return found.toArray();
  }

  private static int latestVersion(Seq members, int[] key, @Nullable Object[] given) {
    int base = key.length - 1;
    if (given.length < base) {
      return -1;
    }
    Object notAfter = given.length > base ? given[base] : null;
    int latest = -1;
    Object latestTime = null;
    for (int i :
        base == 0 ? Ints.range(0, members.size()) : all(members, Arrays.copyOf(given, base))) {
      Object time = part(members.get(i), base);
      if ((notAfter == null || Values.compare(time, notAfter) <= 0)
          && (latest < 0 || Values.compare(time, latestTime) > 0)) {
        latest = i;
        latestTime = time;
      }
    }
    return latest;
  }

  /** The structure of the members, which must have a key; null if they are not records. */
  private static @Nullable Shape keyedShape(Seq members) {
    Shape shape = members.isEmpty() ? null : members.shape();
    if (shape != null) {
      requireKey(shape);
    }
    return shape;
  }

  /** A sequence is a list of parts, unless the one key field holds such values itself. */
  private static @Nullable Object[] parts(Seq members, Shape shape, @Nullable Object key) {
    int count = shape.key().length;
    if (!(key instanceof Seq list)
        || (count == 1 && plain(part(members.get(0), 0), null) instanceof Seq)) {
      return new @Nullable Object[] {key};
    }
    return Arrays.copyOf(list.column().toArray(), Math.min(count, list.size()));
  }

  private static @Nullable Object[] spread(@Nullable Object key) {
    return key instanceof Seq list ? list.column().toArray() : new @Nullable Object[] {key};
  }

  private static int scan(Seq members, @Nullable Object[] parts, int from) {
    Column column = members.column();
    Store store = column.store();
    if (store != null && parts.length == 1 && column instanceof CodedColumn rows) {
      Column keys = store.column(store.shape().key()[0]);
      if (rows.explicitCodes() == null && !keys.mayHold(Type.RECORD)) {
        int row = Scans.firstKey(keys, parts[0], rows.first() + from, rows.first() + rows.size());
        return row < 0 ? -1 : row - rows.first();
      }
    }
    for (int i = from; i < column.size(); i++) {
      Object member = column.get(i);
      int part = 0;
      while (part < parts.length && Codes.match(parts[part], plain(part(member, part), null))) {
        part++;
      }
      if (part == parts.length) {
        return i;
      }
    }
    return -1;
  }

  /** A record that is looked for matches only a key field that holds a record. */
  private static boolean holdsRecordsAlike(@Nullable Object member, @Nullable Object[] parts) {
    for (int part = 0; part < parts.length; part++) {
      if (parts[part] instanceof Rec && !(part(member, part) instanceof Rec)) {
        return false;
      }
    }
    return true;
  }

  /** A column for each of the first parts of the members' keys; notes the stores that it reads. */
  static Column[] columns(Column members, int count, Set<Store> read) {
    Store store = members.store();
    Column[] columns = new Column[count];
    for (int part = 0; part < count; part++) {
      if (store != null) {
        read.add(store);
        columns[part] = plain(Columns.field(members, store.shape().key()[part]), read);
        continue;
      }
      ColumnBuilder values = new ColumnBuilder(members.size());
      for (int i = 0; i < members.size(); i++) {
        Object member = members.get(i);
        if (member instanceof Rec record) {
          read.add(record.store());
        }
        values.add(plain(part(member, part), read));
      }
      columns[part] = values.build();
    }
    return columns;
  }

  private static @Nullable Object part(@Nullable Object member, int part) {
    if (!(member instanceof Rec record)) {
      return part == 0 ? member : null;
    }
    requireKey(record.shape());
    int[] key = record.shape().key();
    return part < key.length ? record.get(key[part]) : null;
  }

  private static Column plain(Column values, Set<Store> read) {
    if (!values.mayHold(Type.RECORD)) {
      return values;
    }
    ColumnBuilder keys = new ColumnBuilder(values.size());
    for (int i = 0; i < values.size(); i++) {
      keys.add(plain(values.get(i), read));
    }
    return keys.build();
  }

  /** The same array if it holds no record. */
  private static @Nullable Object[] plain(@Nullable Object[] parts) {
    @Nullable Object[] plain = parts;
    for (int i = 0; i < parts.length; i++) {
      if (parts[i] instanceof Rec) {
        plain = plain == parts ? parts.clone() : plain;
        plain[i] = plain(parts[i], null);
      }
    }
    return plain;
  }

  /** A record's key, if it has one; any other value itself. */
  private static @Nullable Object plain(@Nullable Object value, @Nullable Set<Store> read) {
    if (!(value instanceof Rec record)) {
      return value;
    }
    if (read != null) {
      read.add(record.store());
    }
    int[] key = record.shape().key();
    return key.length == 0
        ? record
        : key.length == 1 ? plain(record.get(key[0]), read) : record.key();
  }
}

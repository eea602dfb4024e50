package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.spar.adapters.parquet.Entries.Levels;
import dev.spar.core.data.CodedColumn;
import dev.spar.core.data.Column;
import dev.spar.core.data.LogicalColumn;
import dev.spar.core.data.Strings;
import dev.spar.core.data.StringsBuilder;
import dev.spar.core.data.Type;
import dev.spar.core.data.WordColumn;
import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.SplException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.jspecify.annotations.Nullable;

/** A page of a chunk. It is read and decoded once, by whichever morsel needs it first. */
final class Page {
  /**
   * The levels and values of a data page, expanded but still encoded.
   *
   * @param presence stands for the levels of a whole field; null if it has no null here
   */
  private record Body(
      ByteBuffer repetitions,
      ByteBuffer definitions,
      @Nullable Presence presence,
      Encoding encoding,
      ByteBuffer values) {}

  /** If more than one code in so many is wanted, unpacking them all is quicker. */
  private static final int DENSE_SHARE = 3;

  private final Chunk chunk;
  private final PageHeader header;
  private final long position;
  private final @Nullable Page dictionary;
  private @Nullable Entries decoded;

  /** Its values outside the scratch space, if several morsels each pick a few of them. */
  private @Nullable Body kept;

  Page(Chunk chunk, PageHeader header, long position, @Nullable Page dictionary) {
    this.chunk = chunk;
    this.header = header;
    this.position = position;
    this.dictionary = dictionary;
  }

  /** How many entries it has. */
  int size() {
    return switch (header.getType()) {
      case DICTIONARY_PAGE -> header.getDictionary_page_header().getNum_values();
      case DATA_PAGE -> header.getData_page_header().getNum_values();
      case DATA_PAGE_V2 -> header.getData_page_header_v2().getNum_values();
      case INDEX_PAGE -> 0;
    };
  }

  @Nullable Statistics statistics() {
    return header.getType() == PageType.DATA_PAGE
        ? header.getData_page_header().getStatistics()
        : header.getData_page_header_v2().getStatistics();
  }

  synchronized Entries entries() {
    try {
      if (decoded == null) {
        decoded =
            header.getType() == PageType.DICTIONARY_PAGE
                ? readDictionary()
                : assemble(kept == null ? read() : kept);
      }
      return decoded;
    } catch (IOException | RuntimeException e) {
      throw chunk.damaged(e);
    }
  }

  /** The dictionary that its codes refer to; null if it holds values. */
  @Nullable Page codedBy() {
    Encoding encoding =
        header.getType() == PageType.DATA_PAGE
            ? header.getData_page_header().getEncoding()
            : header.getData_page_header_v2().getEncoding();
    return isCoded(encoding) ? dictionary : null;
  }

  private static boolean isCoded(@Nullable Encoding encoding) {
    return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
  }

  /**
   * Some values of a page of a whole field.
   *
   * @param rows ascending, or null for all
   * @param shared whether other morsels read the page too
   */
  Column valuesAt(int @Nullable [] rows, boolean shared) {
    try {
      Body body = rows == null ? null : toPickFrom(shared);
      if (body != null) {
        return values(body, size(), rows);
      }
      return rows == null ? entries().values() : entries().values().gather(rows);
    } catch (IOException | RuntimeException e) {
      throw chunk.damaged(e);
    }
  }

  /**
   * Finds the places, among some rows of a page that has codes, of those whose code passes.
   *
   * @param passes 1 or 0, for null and then for each code
   */
  int[] withCodes(int @Nullable [] rows, boolean shared, byte[] passes) {
    try {
      Body body = body(shared);
      Presence presence = body.presence;
      int stored = presence == null ? size() : presence.count();
      if (rows == null && stored > 0 && (presence == null || passes[0] == 0)) {
        ByteBuffer in = body.values.duplicate();
        int[] places = chunk.scratch().codes(stored);
        int found = RleBitPacked.passing(in, in.get(), stored, passes, places);
        if (presence != null) {
          presence.toRows(places, found);
        }
        return Arrays.copyOf(places, found);
      }
      int[] codes = codes(body, size(), rows);
      int found = 0;
      for (int i = 0, count = rows == null ? size() : rows.length; i < count; i++) {
        int code = codes[i];
        codes[found] = i;
        found += passes[code + 1];
      }
      return Arrays.copyOf(codes, found);
    } catch (IOException | RuntimeException e) {
      throw chunk.damaged(e);
    }
  }

  /** Null, with the page decoded, if a value cannot be found without decoding those before it. */
  private synchronized @Nullable Body toPickFrom(boolean shared) throws IOException {
    if (decoded != null) {
      return null;
    }
    Body body = body(shared);
    if (isCoded(body.encoding)
        || (body.encoding == Encoding.PLAIN && (!shared || chunk.plain().width() > 0))) {
      return body;
    }
    decoded = assemble(body);
    kept = null;
    return null;
  }

  private synchronized Body body(boolean shared) throws IOException {
    Body body = kept == null ? read() : kept;
    if (shared && kept == null) {
      body =
          new Body(
              body.repetitions, body.definitions, body.presence, body.encoding, copy(body.values));
      kept = body;
    }
    return body;
  }

  private static ByteBuffer copy(ByteBuffer bytes) {
    return ByteBuffer.allocate(bytes.remaining()).put(bytes.duplicate()).flip();
  }

  private Entries readDictionary() throws IOException {
    ByteBuffer in = expand(readStored(), header.getUncompressed_page_size());
    return new Entries(distinct(chunk.plain().decode(in, size(), null)), Levels.NONE, Levels.NONE);
  }

  private Body read() throws IOException {
    if (dictionary != null) {
      dictionary.entries(); // Now, since it is read into the same buffer as this page.
    }
    if (header.getType() == PageType.DATA_PAGE_V2) {
      return secondVersion(readStored());
    }
    ByteBuffer in = expand(readStored(), header.getUncompressed_page_size());
    DataPageHeader data = header.getData_page_header();
    ByteBuffer repetitions =
        levels(in, chunk.leaf().repeated(), data.getRepetition_level_encoding());
    ByteBuffer definitions =
        levels(in, chunk.leaf().defined(), data.getDefinition_level_encoding());
    return body(repetitions, definitions, data.getEncoding(), in);
  }

  private ByteBuffer readStored() {
    ByteBuffer stored =
        chunk.scratch().read(chunk.file(), position, header.getCompressed_page_size());
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(stored.duplicate());
      if ((int) checksum.getValue() != header.getCrc()) {
        throw chunk.damaged("fails its checksum");
      }
    }
    return stored;
  }

  private ByteBuffer levels(ByteBuffer in, int highest, Encoding encoding) {
    if (highest > 0 && encoding != Encoding.RLE) {
      throw new SplException(
          ErrorCode.UNSUPPORTED, chunk.file().file().name() + " has levels encoded as " + encoding);
    }
    return take(in, highest == 0 ? 0 : in.getInt());
  }

  private Body secondVersion(ByteBuffer stored) throws IOException {
    DataPageHeaderV2 data = header.getData_page_header_v2();
    ByteBuffer repetitions = take(stored, data.getRepetition_levels_byte_length());
    ByteBuffer definitions = take(stored, data.getDefinition_levels_byte_length());
    int size = header.getUncompressed_page_size() - stored.position();
    ByteBuffer in = data.isIs_compressed() ? expand(stored, size) : stored;
    return body(repetitions, definitions, data.getEncoding(), in);
  }

  private ByteBuffer expand(ByteBuffer stored, int size) throws IOException {
    return Codecs.expand(chunk.codec(), stored, size, chunk.scratch());
  }

  private static ByteBuffer take(ByteBuffer in, int length) {
    ByteBuffer part = in.slice(in.position(), length);
    in.position(in.position() + length);
    return part;
  }

  private Body body(
      ByteBuffer repetitions, ByteBuffer definitions, Encoding encoding, ByteBuffer values) {
    boolean optional = chunk.isWholeField() && chunk.leaf().defined() > 0;
    return new Body(
        repetitions,
        definitions,
        optional ? Presence.of(definitions, size()) : null,
        encoding,
        values);
  }

  private Entries assemble(Body body) throws IOException {
    if (chunk.isWholeField() || chunk.leaf().defined() == 0) {
      return new Entries(values(body, size(), null).share(), Levels.NONE, Levels.NONE);
    }
    int defined = chunk.leaf().defined();
    int[] levels = RleBitPacked.decode(body.definitions, RleBitPacked.width(defined), size());
    int[] places = new int[levels.length];
    int present = 0;
    for (int i = 0; i < places.length; i++) {
      places[i] = levels[i] == defined ? present++ : -1;
    }
    Column values = values(body, present, null);
    values = present == places.length ? values : values.gather(places);
    int repeated = chunk.leaf().repeated();
    return new Entries(
        values.share(),
        new Levels(levels),
        repeated == 0
            ? Levels.NONE
            : new Levels(
                RleBitPacked.decode(body.repetitions, RleBitPacked.width(repeated), size())));
  }

  /**
   * @param rows which of the {@code count} values are wanted, or null for all; only for the plain
   *     and dictionary encodings
   */
  private Column values(Body body, int count, int @Nullable [] rows) throws IOException {
    Presence presence = body.presence;
    int wanted = rows == null ? count : rows.length;
    if (isCoded(body.encoding) && (presence == null ? count : presence.count()) > 0) {
      return lookUp(codes(body, count, rows), wanted, presence != null);
    } else if (presence == null) {
      return stored(body, count, rows);
    }
    Column values = stored(body, presence.count(), rows == null ? null : presence.placesOf(rows));
    if (values.size() == wanted) {
      return values;
    }
    int[] places = chunk.scratch().codes(wanted);
    for (int i = 0; i < values.size(); i++) {
      places[i] = i;
    }
    presence.spread(rows, places, values.size());
    return values.gather(places, wanted);
  }

  private Column stored(Body body, int count, int @Nullable [] places) throws IOException {
    ByteBuffer in = body.values.duplicate().order(LITTLE_ENDIAN);
    PlainDecoder plain = chunk.plain();
    if (count == 0 || (places != null && places.length == 0)) {
      return plain.none();
    }
    return switch (body.encoding) {
      case PLAIN -> plain.decode(in, count, places);
      case RLE ->
          new WordColumn(Type.BOOL, new long[] {0, 1})
              .gather(RleBitPacked.decode(take(in, in.getInt()), 1, count));
      default ->
          plain.decode(
              RareEncodings.toPlain(body.encoding, in, count, plain.width(), chunk.file()),
              count,
              null);
    };
  }

  private int[] codes(Body body, int count, int @Nullable [] rows) {
    if (rows != null && rows.length >= count / DENSE_SHARE) {
      int[] codes = codes(body, count, null);
      for (int i = 0; i < rows.length; i++) {
        codes[i] = codes[rows[i]];
      }
      return codes;
    }
    Presence presence = body.presence;
    int stored = presence == null ? count : presence.count();
    int[] places = presence == null || rows == null ? rows : presence.placesOf(rows);
    int found = places == null ? stored : places.length;
    int[] codes = chunk.scratch().codes(count);
    if (found > 0) {
      ByteBuffer in = body.values.duplicate();
      RleBitPacked.decodeAt(in, in.get(), stored, places, codes);
    }
    if (presence != null) {
      presence.spread(rows, codes, found);
    }
    return codes;
  }

  private Column lookUp(int[] codes, int count, boolean mayHaveNulls) {
    Column known = Objects.requireNonNull(dictionary).entries().values();
    // In a dictionary of numbers, a code that it lacks runs out of bounds by itself.
    if (!(known instanceof WordColumn || known instanceof LogicalColumn)) {
      for (int i = 0, size = known.size(); i < count; i++) {
        Objects.checkIndex(codes[i] + 1, size + 1);
      }
    }
    if (!mayHaveNulls && known instanceof CodedColumn text && text.isWholePool()) {
      return new CodedColumn(text.pool(), Arrays.copyOf(codes, count), count, false);
    }
    return known.gather(codes, count);
  }

  /** Marks text as a dictionary, after checking what no writer promises: that it all differs. */
  private static Column distinct(Column values) {
    if (!(values instanceof CodedColumn coded && coded.pool() instanceof Strings strings)) {
      return values;
    }
    StringsBuilder distinct = new StringsBuilder(strings.size(), strings.bytes().length);
    int[] codes = new int[strings.size()];
    Arrays.setAll(codes, i -> distinct.intern(strings.bytes(), strings.start(i), strings.end(i)));
    return distinct.size() == codes.length
        ? CodedColumn.allOf(distinct.build())
        : new CodedColumn(distinct.build(), codes, codes.length, false);
  }
}

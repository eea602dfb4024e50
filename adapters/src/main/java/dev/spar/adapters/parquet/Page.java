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
  /** The levels and values of a data page, expanded but still encoded. */
  private record Body(
      ByteBuffer repetitions, ByteBuffer definitions, Encoding encoding, ByteBuffer values) {}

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

  /**
   * Some values of a page of a whole field.
   *
   * @param rows ascending
   * @param shared whether other morsels read the page too
   */
  Column valuesAt(int[] rows, boolean shared) {
    try {
      Body body = toPickFrom(shared);
      return body == null ? entries().values().gather(rows) : values(body, size(), rows);
    } catch (IOException | RuntimeException e) {
      throw chunk.damaged(e);
    }
  }

  /** Null, with the page decoded, if a value cannot be found without decoding those before it. */
  private synchronized @Nullable Body toPickFrom(boolean shared) throws IOException {
    if (decoded != null || kept != null) {
      return decoded != null ? null : kept;
    }
    Body body = read();
    boolean direct =
        switch (body.encoding) {
          case PLAIN_DICTIONARY, RLE_DICTIONARY -> true;
          case PLAIN -> !shared || chunk.plain().width() > 0;
          default -> false;
        };
    if (!direct || !isAllDefined(body)) {
      decoded = assemble(body);
      return null;
    } else if (shared) {
      kept = new Body(body.repetitions, copy(body.definitions), body.encoding, copy(body.values));
    }
    return shared ? kept : body;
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
    return new Body(repetitions, definitions, data.getEncoding(), in);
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
    return new Body(repetitions, definitions, data.getEncoding(), in);
  }

  private ByteBuffer expand(ByteBuffer stored, int size) throws IOException {
    return Codecs.expand(chunk.codec(), stored, size, chunk.scratch());
  }

  private static ByteBuffer take(ByteBuffer in, int length) {
    ByteBuffer part = in.slice(in.position(), length);
    in.position(in.position() + length);
    return part;
  }

  private boolean isAllDefined(Body body) {
    int defined = chunk.leaf().defined();
    return defined == 0
        || (chunk.isWholeField() && RleBitPacked.isRunOf(body.definitions, defined, size()));
  }

  private Entries assemble(Body body) throws IOException {
    if (isAllDefined(body)) {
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
        chunk.isWholeField() ? Levels.NONE : new Levels(levels),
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
    ByteBuffer in = body.values.duplicate().order(LITTLE_ENDIAN);
    Encoding encoding = body.encoding;
    PlainDecoder plain = chunk.plain();
    if (count == 0) {
      return plain.none();
    }
    return switch (encoding) {
      case PLAIN -> plain.decode(in, count, rows);
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> lookUp(in, count, rows);
      case RLE ->
          new WordColumn(Type.BOOL, new long[] {0, 1})
              .gather(RleBitPacked.decode(take(in, in.getInt()), 1, count));
      default ->
          plain.decode(
              RareEncodings.toPlain(encoding, in, count, plain.width(), chunk.file()), count, null);
    };
  }

  private Column lookUp(ByteBuffer in, int count, int @Nullable [] rows) {
    Column known = Objects.requireNonNull(dictionary).entries().values();
    int width = in.get();
    Column physical = known instanceof LogicalColumn logical ? logical.physical() : known;
    if (physical instanceof WordColumn words && words.tags() == null) {
      int wanted = rows == null ? count : rows.length;
      int[] codes = chunk.scratch().codes(wanted);
      long[] found = wordsAt(words.words(), codes(in, width, count, rows, codes), wanted);
      return known instanceof LogicalColumn
          ? chunk.plain().logical(found)
          : new WordColumn(words.typeAt(0), found);
    }
    int[] codes = codes(in, width, count, rows, new int[rows == null ? count : rows.length]);
    int last = known.size() - 1;
    int signs = 0;
    for (int code : codes) {
      signs |= code | (last - code);
    }
    if (signs < 0) {
      throw chunk.damaged("has a code that its dictionary lacks");
    }
    return known instanceof CodedColumn text && text.isWholePool()
        ? new CodedColumn(text.pool(), codes, codes.length, false)
        : known.gather(codes);
  }

  private static int[] codes(
      ByteBuffer in, int width, int count, int @Nullable [] rows, int[] into) {
    return rows == null
        ? RleBitPacked.decode(in, width, count, into)
        : RleBitPacked.decodeAt(in, width, rows, into);
  }

  private static long[] wordsAt(long[] known, int[] codes, int count) {
    long[] words = new long[count];
    for (int i = 0; i < count; i++) {
      words[i] = known[codes[i]];
    }
    return words;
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

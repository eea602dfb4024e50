package dev.spar.adapters.parquet;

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
  private final Chunk chunk;
  private final PageHeader header;
  private final long position;
  private final @Nullable Page dictionary;
  private @Nullable Entries decoded;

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
    if (decoded == null) {
      decoded = decode(null);
    }
    return decoded;
  }

  /** Some values of a page of a whole field, for the one morsel that reads it. They ascend. */
  Column valuesAt(int[] rows) {
    return decode(rows).values();
  }

  private Entries decode(int @Nullable [] rows) {
    try {
      return read(rows);
    } catch (IOException | RuntimeException e) {
      throw chunk.damaged(e);
    }
  }

  private Entries read(int @Nullable [] rows) throws IOException {
    if (dictionary != null) {
      dictionary.entries(); // Now, since it is read into the same buffer as this page.
    }
    ByteBuffer stored =
        chunk.scratch().read(chunk.file(), position, header.getCompressed_page_size());
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(stored.duplicate());
      if ((int) checksum.getValue() != header.getCrc()) {
        throw chunk.damaged("fails its checksum");
      }
    }
    if (header.getType() == PageType.DATA_PAGE_V2) {
      return secondVersion(stored, rows);
    }
    ByteBuffer in = expand(stored, header.getUncompressed_page_size());
    if (header.getType() == PageType.DICTIONARY_PAGE) {
      return new Entries(
          distinct(chunk.plain().decode(in, size(), null)), Levels.NONE, Levels.NONE);
    }
    DataPageHeader data = header.getData_page_header();
    ByteBuffer repetitions =
        levels(in, chunk.leaf().repeated(), data.getRepetition_level_encoding());
    ByteBuffer definitions =
        levels(in, chunk.leaf().defined(), data.getDefinition_level_encoding());
    return assemble(repetitions, definitions, data.getEncoding(), in, rows);
  }

  private ByteBuffer levels(ByteBuffer in, int highest, Encoding encoding) {
    if (highest > 0 && encoding != Encoding.RLE) {
      throw new SplException(
          ErrorCode.UNSUPPORTED, chunk.file().file().name() + " has levels encoded as " + encoding);
    }
    return take(in, highest == 0 ? 0 : in.getInt());
  }

  private Entries secondVersion(ByteBuffer stored, int @Nullable [] rows) throws IOException {
    DataPageHeaderV2 data = header.getData_page_header_v2();
    ByteBuffer repetitions = take(stored, data.getRepetition_levels_byte_length());
    ByteBuffer definitions = take(stored, data.getDefinition_levels_byte_length());
    int size = header.getUncompressed_page_size() - stored.position();
    ByteBuffer in = data.isIs_compressed() ? expand(stored, size) : stored;
    return assemble(repetitions, definitions, data.getEncoding(), in, rows);
  }

  private ByteBuffer expand(ByteBuffer stored, int size) throws IOException {
    return Codecs.expand(chunk.codec(), stored, size, chunk.scratch());
  }

  private static ByteBuffer take(ByteBuffer in, int length) {
    ByteBuffer part = in.slice(in.position(), length);
    in.position(in.position() + length);
    return part;
  }

  private Entries assemble(
      ByteBuffer repetitions,
      ByteBuffer definitions,
      Encoding encoding,
      ByteBuffer in,
      int @Nullable [] rows)
      throws IOException {
    int defined = chunk.leaf().defined();
    if (defined == 0 || (chunk.isWholeField() && Hybrid.isRunOf(definitions, defined, size()))) {
      return new Entries(values(encoding, in, size(), rows).share(), Levels.NONE, Levels.NONE);
    }
    int[] levels = Hybrid.decode(definitions, Hybrid.width(defined), size());
    int[] places = new int[levels.length];
    int present = 0;
    for (int i = 0; i < places.length; i++) {
      places[i] = levels[i] == defined ? present++ : -1;
    }
    Column values = values(encoding, in, present, null);
    if (rows != null) {
      return new Entries(values.gather(at(places, rows)), Levels.NONE, Levels.NONE);
    }
    values = present == places.length ? values : values.gather(places);
    int repeated = chunk.leaf().repeated();
    return new Entries(
        values.share(),
        chunk.isWholeField() ? Levels.NONE : new Levels(levels),
        repeated == 0
            ? Levels.NONE
            : new Levels(Hybrid.decode(repetitions, Hybrid.width(repeated), size())));
  }

  /**
   * @param rows which of the {@code count} values are wanted, or null for all
   */
  private Column values(Encoding encoding, ByteBuffer in, int count, int @Nullable [] rows)
      throws IOException {
    PlainDecoder plain = chunk.plain();
    if (count == 0) {
      return plain.none();
    }
    return switch (encoding) {
      case PLAIN -> plain.decode(in, count, rows);
      case PLAIN_DICTIONARY, RLE_DICTIONARY -> lookUp(in, count, rows);
      case RLE ->
          new WordColumn(Type.BOOL, new long[] {0, 1})
              .gather(codes(take(in, in.getInt()), 1, count, rows));
      default ->
          plain.decode(
              RareEncodings.toPlain(encoding, in, count, plain.width(), chunk.file()), count, rows);
    };
  }

  private Column lookUp(ByteBuffer in, int count, int @Nullable [] rows) {
    Column known = Objects.requireNonNull(dictionary).entries().values();
    int width = in.get();
    Column physical = known instanceof LogicalColumn logical ? logical.physical() : known;
    if (physical instanceof WordColumn words && words.tags() == null) {
      int[] codes = Hybrid.decode(in, width, count, chunk.scratch().codes(count));
      long[] found =
          rows == null ? wordsAt(words.words(), codes, count) : wordsAt(words.words(), codes, rows);
      return known instanceof LogicalColumn
          ? chunk.plain().logical(found)
          : new WordColumn(words.typeAt(0), found);
    }
    int[] codes = codes(in, width, count, rows);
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

  private int[] codes(ByteBuffer in, int width, int count, int @Nullable [] rows) {
    return rows == null
        ? Hybrid.decode(in, width, count)
        : at(Hybrid.decode(in, width, count, chunk.scratch().codes(count)), rows);
  }

  private static int[] at(int[] values, int[] rows) {
    int[] picked = new int[rows.length];
    for (int i = 0; i < picked.length; i++) {
      picked[i] = values[rows[i]];
    }
    return picked;
  }

  private static long[] wordsAt(long[] known, int[] codes, int count) {
    long[] words = new long[count];
    for (int i = 0; i < count; i++) {
      words[i] = known[codes[i]];
    }
    return words;
  }

  private static long[] wordsAt(long[] known, int[] codes, int[] rows) {
    long[] words = new long[rows.length];
    for (int i = 0; i < words.length; i++) {
      words[i] = known[codes[rows[i]]];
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

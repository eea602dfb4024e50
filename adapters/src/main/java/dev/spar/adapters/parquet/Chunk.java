package dev.spar.adapters.parquet;

import dev.spar.adapters.binary.FileBytes;
import dev.spar.core.error.SplException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;
import shaded.parquet.org.apache.thrift.TException;
import shaded.parquet.org.apache.thrift.protocol.TCompactProtocol;
import shaded.parquet.org.apache.thrift.transport.TIOStreamTransport;

/** One stored column of one row group: walks its pages in order, and hands out runs of rows. */
final class Chunk {
  /** Enough for the header of almost any page. */
  private static final int HEADER_BYTES = 256;

  private static final int LONGEST_HEADER = 1 << 22;

  /** The memory that an entry takes while its page is decoded, at the least. */
  private static final long BYTES_AN_ENTRY = 8;

  /** Some of a page's entries. */
  record Piece(Page page, int from, int to) {}

  private final FileBytes file;
  private final PageBuffers scratch;
  private final Node.Leaf leaf;
  private final boolean wholeField;
  private final ColumnMetaData meta;
  private final PlainDecoder plain;
  private long position;
  private long entriesLeft;
  private @Nullable Page dictionary;
  private @Nullable Page page;
  private int entry;
  private long row;

  Chunk(FileBytes file, PageBuffers scratch, Node.Leaf leaf, boolean wholeField, RowGroup group) {
    this.file = file;
    this.scratch = scratch;
    this.leaf = leaf;
    this.wholeField = wholeField;
    meta = group.getColumns().get(leaf.column()).getMeta_data();
    plain = new PlainDecoder(leaf.element(), file.file().job().zone());
    position = startOf(meta);
    entriesLeft = meta.getNum_values();
    Codecs.requireKnown(meta.getCodec(), file.file());
    if (leaf.repeated() == 0 && entriesLeft != group.getNum_rows()) {
      throw damaged("has the wrong number of values");
    }
  }

  static long startOf(ColumnMetaData meta) {
    long dictionary = meta.getDictionary_page_offset();
    long data = meta.getData_page_offset();
    return dictionary > 0 && (dictionary < data || data == 0) ? dictionary : data;
  }

  FileBytes file() {
    return file;
  }

  PageBuffers scratch() {
    return scratch;
  }

  Node.Leaf leaf() {
    return leaf;
  }

  /** Whether it is a field of the table, rather than a part of one. */
  boolean isWholeField() {
    return wholeField;
  }

  CompressionCodec codec() {
    return meta.getCodec();
  }

  PlainDecoder plain() {
    return plain;
  }

  /**
   * The entries of these rows, which must lie after all those taken before. It decodes nothing,
   * except in a repeated column, where only the levels tell where a row ends.
   */
  List<Piece> take(long from, long to) {
    advance(from, piece -> {});
    List<Piece> pieces = new ArrayList<>(2);
    advance(to, pieces::add);
    return pieces;
  }

  private void advance(long toRow, Consumer<Piece> passed) {
    boolean flat = leaf.repeated() == 0;
    while (!flat || row < toRow) {
      if (page == null || entry == page.size()) {
        if (entriesLeft == 0 && row == toRow) {
          return;
        }
        page = nextDataPage();
        entry = 0;
      }
      int start = entry;
      if (flat) {
        entry += (int) Math.min(page.size() - entry, toRow - row);
        row += entry - start;
      } else {
        passRepeated(page.entries(), toRow);
      }
      if (entry > start) {
        passed.accept(new Piece(page, start, entry));
      }
      if (entry < page.size()) {
        return;
      }
    }
  }

  private void passRepeated(Entries entries, long toRow) {
    for (; entry < entries.size(); entry++) {
      if (entries.repetitions().at(entry) == 0) {
        if (row == toRow) {
          return;
        }
        row++;
      }
    }
  }

  private Page nextDataPage() {
    try {
      while (entriesLeft > 0) {
        PageHeader header = readHeader();
        Page next =
            new Page(
                this,
                header,
                position,
                header.getType() == PageType.DICTIONARY_PAGE ? null : dictionary);
        position += Objects.checkIndex(header.getCompressed_page_size(), Integer.MAX_VALUE);
        file.allowed(
            Objects.checkIndex(
                header.getUncompressed_page_size(), meta.getTotal_uncompressed_size() + 1));
        if (header.getType() == PageType.DICTIONARY_PAGE) {
          dictionary = next;
        } else if (header.getType() != PageType.INDEX_PAGE) {
          entriesLeft -= Objects.checkIndex(next.size(), entriesLeft + 1);
          file.allowed(BYTES_AN_ENTRY * next.size());
          return next;
        }
      }
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw damaged(e);
    }
    throw damaged("has too few values");
  }

  private PageHeader readHeader() throws IOException {
    long available = file.size() - position;
    for (long window = HEADER_BYTES; ; window *= 32) {
      byte[] bytes = file.read(position, Math.min(window, available));
      ByteArrayInputStream in = new ByteArrayInputStream(bytes);
      try {
        PageHeader header = new PageHeader();
        // The limits keep a damaged length from being allocated.
        header.read(new TCompactProtocol(new TIOStreamTransport(in), LONGEST_HEADER, HEADER_BYTES));
        position += bytes.length - in.available();
        return header;
      } catch (TException e) {
        if (in.available() > 0 || window >= Math.min(available, LONGEST_HEADER)) {
          throw new IOException(e);
        }
      }
    }
  }

  /** Damaged bytes make the decoders run out of bounds, which is where that is caught. */
  SplException damaged(Throwable failure) {
    if (failure instanceof SplException known) {
      return known;
    }
    return damaged(
        failure.getCause() instanceof CharacterCodingException
            ? "holds text that is not UTF-8"
            : "has a page that cannot be decoded");
  }

  SplException damaged(String how) {
    return file.damaged("column " + String.join(".", meta.getPath_in_schema()) + " " + how);
  }
}

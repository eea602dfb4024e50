package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.adapters.binary.ColumnarRows;
import dev.spar.core.data.Column;
import dev.spar.core.key.KeyTable;
import dev.spar.core.tuning.Thresholds;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** Encodes one stored column of one row group in memory: its dictionary, pages and statistics. */
final class ChunkWriter {

  private static final int PAGE_BYTES = 1 << 20;

  private final Shredder.Shred shred;
  private final PlainValues values;
  private final int count;
  private final CompressionCodec codec;
  private final int pageRows;
  private final ByteOutput out = new ByteOutput(1 << 12);
  private final ColumnMetaData meta = new ColumnMetaData();
  private int @Nullable [] codes;
  private int codeWidth;
  private int distinctCount;

  ChunkWriter(Shredder.Shred shred, Compression compression) {
    this.shred = shred;
    Column present = Shredder.present(shred.entries().values());
    count = present.size();
    values = PlainValues.of(count == 0 ? Column.empty() : present, shred.type());
    codec = values instanceof PlainValues.Binaries ? compression.ofText() : compression.ofNumbers();
    long bytesEach = 1 + ColumnarRows.bytes(present) / Math.max(1, count);
    int fitting = Integer.highestOneBit((int) Math.max(1, 2L * PAGE_BYTES / bytesEach));
    pageRows = Math.min(Thresholds.PAGE_ROWS, fitting);
  }

  void encode() throws IOException {
    writeDictionary();
    meta.setType(shred.type().schema().get(0).getType());
    meta.setPath_in_schema(shred.path()).setCodec(codec).setData_page_offset(out.size());
    meta.setEncodings(
        codes == null
            ? List.of(Encoding.PLAIN, Encoding.RLE)
            : List.of(Encoding.PLAIN, Encoding.RLE, Encoding.RLE_DICTIONARY));
    Entries entries = shred.entries();
    int firstValue = 0;
    for (int from = 0; from < entries.size(); ) {
      int to = Math.min(entries.size(), from + pageRows);
      while (to < entries.size() && entries.repetitions().at(to) > 0) {
        to++;
      }
      firstValue = writePage(from, to, firstValue);
      from = to;
    }
    meta.setNum_values(entries.size()).setTotal_compressed_size(out.size());
    meta.setStatistics(statistics(0, count, entries.size()));
    if (distinctCount > 0) {
      meta.getStatistics().setDistinct_count(distinctCount);
    }
  }

  /** Writes what {@link #encode} made. */
  ColumnChunk writeTo(Output file) {
    if (codes != null) {
      meta.setDictionary_page_offset(file.position());
    }
    meta.setData_page_offset(meta.getData_page_offset() + file.position());
    file.write(out.array(), out.size());
    return new ColumnChunk(0).setMeta_data(meta);
  }

  private void writeDictionary() throws IOException {
    Column keys = values.keys();
    if (keys == null || count == 0) {
      return;
    }
    KeyTable distinct = new KeyTable(1);
    if (count > Thresholds.PARQUET_DICTIONARY_TRIAL) {
      distinct.add(keys.slice(0, Thresholds.PARQUET_DICTIONARY_TRIAL));
      if (distinct.size() > Thresholds.PARQUET_DICTIONARY_TRIAL * 9 / 10) {
        return;
      }
    }
    int[] ids = distinct.add(keys);
    distinctCount = distinct.size();
    if (distinct.size() > count / (values instanceof PlainValues.Binaries ? 2 : 4)) {
      return;
    }
    ByteOutput page = new ByteOutput(8 * distinct.size());
    for (int first : distinct.firstRows(ids, 0)) {
      values.write(first, page);
    }
    codes = ids;
    codeWidth = Math.max(1, RleBitPacked.width(distinct.size() - 1));
    DictionaryPageHeader dictionary = new DictionaryPageHeader(distinct.size(), Encoding.PLAIN);
    write(
        new PageHeader(PageType.DICTIONARY_PAGE, 0, 0).setDictionary_page_header(dictionary), page);
  }

  /** Returns the index of the value after the page's last. */
  private int writePage(int from, int to, int firstValue) throws IOException {
    int[] definitions = shred.entries().definitions().array();
    int end = firstValue;
    for (int i = from; i < to; i++) {
      end += definitions[i] == shred.defined() ? 1 : 0;
    }
    ByteOutput page = new ByteOutput(64 + to - from);
    writeLevels(shred.entries().repetitions().array(), from, to, shred.repeated(), page);
    writeLevels(definitions, from, to, shred.defined(), page);
    if (codes == null) {
      values.write(firstValue, end, page);
    } else {
      page.write(codeWidth);
      RleBitPacked.encode(codes, firstValue, end, codeWidth, page);
    }
    Encoding encoding = codes == null ? Encoding.PLAIN : Encoding.RLE_DICTIONARY;
    DataPageHeader data = new DataPageHeader(to - from, encoding, Encoding.RLE, Encoding.RLE);
    data.setStatistics(statistics(firstValue, end, to - from));
    write(new PageHeader(PageType.DATA_PAGE, 0, 0).setData_page_header(data), page);
    return end;
  }

  private static void writeLevels(int[] levels, int from, int to, int highest, ByteOutput page) {
    if (highest > 0) {
      int lengthAt = page.extend(4);
      RleBitPacked.encode(levels, from, to, RleBitPacked.width(highest), page);
      ByteBuffer.wrap(page.array())
          .order(LITTLE_ENDIAN)
          .putInt(lengthAt, page.size() - lengthAt - 4);
    }
  }

  private Statistics statistics(int from, int to, int entries) {
    Statistics statistics = new Statistics().setNull_count((long) entries - (to - from));
    if (to > from) {
      values.bound(from, to, statistics);
    }
    return statistics;
  }

  private void write(PageHeader header, ByteOutput page) throws IOException {
    byte[] stored = Codecs.compress(codec, page);
    CRC32 checksum = new CRC32();
    checksum.update(stored);
    header.setUncompressed_page_size(page.size()).setCompressed_page_size(stored.length);
    int start = out.size();
    Util.writePageHeader(header.setCrc((int) checksum.getValue()), out);
    meta.setTotal_uncompressed_size(
        meta.getTotal_uncompressed_size() + out.size() - start + page.size());
    out.write(stored);
  }
}

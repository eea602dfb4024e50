package dev.spar.adapters.parquet;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.adapters.binary.ByteOutput;
import dev.spar.adapters.file.DataFile;
import dev.spar.core.data.Column;
import dev.spar.core.data.Columns;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.exec.Execution;
import dev.spar.core.exec.Operators;
import dev.spar.core.job.AccessPolicy;
import dev.spar.core.job.Job;
import dev.spar.core.job.Settings;
import dev.spar.core.source.FieldStatistics;
import dev.spar.core.source.KeyRange;
import dev.spar.core.source.RowTest;
import dev.spar.core.source.ScanFilter;
import dev.spar.core.source.Source;
import dev.spar.core.tuning.Thresholds;
import dev.spar.core.value.Texts;
import dev.spar.core.value.Values;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.parquet.column.ParquetProperties;
import org.apache.parquet.column.ParquetProperties.WriterVersion;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ParquetSourceTest {
  private static final int PAGE = Thresholds.PAGE_ROWS;
  private static final MessageType OLD_FORMS =
      MessageTypeParser.parseMessageType(
          """
          message m {
            required int32 id; optional int96 moment; optional binary word (UTF8);
            required boolean flag; required double x; optional fixed_len_byte_array(2) pair;
            repeated int64 bare;
            optional group twoLevel (LIST) { repeated int32 element; }
            required group tuples (LIST) { repeated group array { required int32 a; } }
          }""");

  @TempDir Path home;
  private Job job;
  private DataFile file;

  @BeforeEach
  void open() {
    Settings settings =
        new Settings(Map.of("spl.home", home.toString(), "spl.timeZone", "Asia/Tokyo"));
    job = new Job(settings, AccessPolicy.UNRESTRICTED, text -> {}, new ConcurrentHashMap<>());
    file = DataFile.local(job, "t.parquet", null);
  }

  @AfterEach
  void close() {
    job.close();
  }

  private Source source() {
    return new ParquetSource(new ParquetFile(file), List.of(), Narrowing.NONE);
  }

  private Seq read(Source source) {
    Execution run = new Execution(job);
    return run.collect(source.scan(run));
  }

  @ParameterizedTest
  @CsvSource({"PARQUET_1_0,true", "PARQUET_1_0,false", "PARQUET_2_0,true", "PARQUET_2_0,false"})
  void readsBothPageVersionsAndOlderForms(WriterVersion version, boolean dictionaries)
      throws IOException {
    ParquetProperties properties =
        ParquetProperties.builder()
            .withWriterVersion(version)
            .withDictionaryEncoding(dictionaries)
            .withByteStreamSplitEncoding(true)
            .withPageRowCountLimit(777)
            .build();
    List<Group> rows = IntStream.range(0, 40_000).mapToObj(ParquetSourceTest::oldForms).toList();
    Files.write(file.writable(), LibraryFile.of(OLD_FORMS, properties, rows));

    Seq table = read(source());

    assertThat(table.size()).isEqualTo(rows.size());
    for (int i = 0; i < table.size(); i++) {
      Rec row = (Rec) table.get(i);
      boolean full = i % 3 > 0;
      Seq expected =
          Seq.of(
              i,
              full ? Instant.ofEpochSecond(86_400L + i).atZone(job.zone()) : null,
              full ? "word " + i / 9 : null,
              i % 7 == 0,
              i / 4.0,
              full ? new byte[] {'a', (byte) ('0' + i % 10)} : null,
              Seq.counting(1, i % 4, 1),
              full ? Seq.counting(1, i % 4, 1) : null);
      assertThat(Values.equal(Seq.of(Arrays.copyOf(row.values(), 8)), expected))
          .as("row %d", i)
          .isTrue();
      assertThat(((Rec) ((Seq) row.get("tuples")).get(0)).get("a")).isEqualTo(-i);
    }
  }

  private static Group oldForms(int i) {
    Group row =
        new SimpleGroup(OLD_FORMS).append("id", i).append("flag", i % 7 == 0).append("x", i / 4.0);
    row.addGroup("tuples").addGroup("array").append("a", -i);
    IntStream.rangeClosed(1, i % 4).forEach(n -> row.add("bare", (long) n));
    if (i % 3 > 0) {
      row.append("moment", new NanoTime(2_440_589, i * 1_000_000_000L));
      row.append("word", "word " + i / 9).append("pair", "a" + i % 10);
      Group list = row.addGroup("twoLevel");
      IntStream.rangeClosed(1, i % 4).forEach(n -> list.add("element", n));
    }
    return row;
  }

  /** Writes a page of each value, and gives the values of the pages that a range leaves. */
  private List<Object> pagesWithin(Object low, Object high, Object... values) {
    Column pages =
        Columns.concat(Arrays.stream(values).map(value -> Column.repeat(value, PAGE)).toList());
    Seq table = Seq.table(Shape.of("v"), new Column[] {pages}, pages.size());
    new ParquetSink(file, false).write(Operators.scan(table, PAGE), new Execution(job));
    Seq kept = read(source().within(new KeyRange("v", low, high)));
    return IntStream.range(0, kept.size() / PAGE)
        .mapToObj(i -> ((Rec) kept.get(i * PAGE)).get(0))
        .toList();
  }

  @Test
  void skipsRowGroupsAndPagesOutsideARange() {
    assertThat(pagesWithin(2, 3.5, 1, 2, 3, 4, 5, 6)).containsExactly(2, 3);
    assertThat(pagesWithin(7, null, 1, 2)).isEmpty();
    assertThat(pagesWithin("b", "b", "a", "b", "é")).containsExactly("b");
    LocalDate day = LocalDate.of(2024, 6, 1);
    assertThat(pagesWithin(day.atTime(0, 1), null, day, day.plusDays(1)))
        .containsExactly(day.plusDays(1));
  }

  @Test
  void skipsByDecimalsAndInstants() {
    BigDecimal price = new BigDecimal("19.99");
    assertThat(pagesWithin(19.99, 19.99, new BigDecimal("0.05"), price)).containsExactly(price);
    ZonedDateTime noon = ZonedDateTime.of(2024, 6, 1, 12, 0, 0, 0, job.zone());
    assertThat(pagesWithin(noon, null, noon.minusNanos(1000), noon)).containsExactly(noon);
    LocalDateTime wallClock = noon.toLocalDateTime();
    assertThat(pagesWithin(wallClock, wallClock, noon.minusDays(3), noon)).containsExactly(noon);
  }

  @Test
  void readsAFileWithoutColumns() throws IOException {
    ByteOutput bytes = new ByteOutput(0);
    bytes.write(ParquetTable.magic());
    List<SchemaElement> root = List.of(new SchemaElement("schema").setNum_children(0));
    Util.writeFileMetaData(
        new FileMetaData(2, root, 0, List.of(new RowGroup(List.of(), 0, 0))), bytes);
    bytes.write(ParquetTable.trailer(bytes.size() - ParquetTable.magic().length));
    Files.write(file.writable(), bytes.toArray());
    assertThat(read(source()).size()).isZero();
  }

  @Test
  void readsTheOlderLz4WithHadoopsLengthsOrWithout() throws IOException {
    ByteOutput half = new ByteOutput(0);
    half.write("abc".repeat(20).getBytes(UTF_8));
    byte[] piece = Codecs.compress(CompressionCodec.LZ4_RAW, half);
    ByteBuffer blocks = ByteBuffer.allocate(1000).putInt(60).putInt(piece.length).put(piece);
    blocks.putInt(120).putInt(piece.length).put(piece).putInt(piece.length).put(piece).flip();

    assertThat(expanded(blocks, 180)).isEqualTo("abc".repeat(60));
    assertThat(expanded(ByteBuffer.wrap(piece), 60)).isEqualTo("abc".repeat(20));
  }

  private String expanded(ByteBuffer stored, int size) throws IOException {
    Codecs.requireKnown(CompressionCodec.LZ4, file);
    ByteBuffer page = stored.order(LITTLE_ENDIAN);
    return UTF_8
        .decode(Codecs.expand(CompressionCodec.LZ4, page, size, new PageBuffers()))
        .toString();
  }

  @Test
  void theFooterGivesStatisticsAndIsReadAgainWhenItChanges() {
    BigDecimal price = new BigDecimal("19.99");
    pagesWithin(null, null, price, null, BigDecimal.ONE, price);
    Source source = source();
    assertThat(source.estimatedRows()).isEqualTo(4L * PAGE);
    assertThat(source.statistics().get("v"))
        .isEqualTo(new FieldStatistics(Type.DECIMAL, 2, new BigDecimal("1.00"), price, 0.25));

    pagesWithin(null, null, "b", "a");
    assertThat(source.statistics().get("v"))
        .isEqualTo(new FieldStatistics(Type.STRING, 2, "a", "b", 0));
    assertThat(read(source).size()).isEqualTo(2 * PAGE);
  }

  /** Keeps the rows whose id is a multiple of a number, and notes how many it has seen. */
  private record Multiples(int of, AtomicInteger seen) implements RowTest {
    @Override
    public Set<String> fields() {
      return Set.of("id");
    }

    @Override
    public int[] passing(Seq table) {
      seen.addAndGet(table.size());
      return IntStream.range(0, table.size())
          .filter(i -> (int) ((Rec) table.get(i)).get("id") % of == 0)
          .toArray();
    }
  }

  @ParameterizedTest
  @CsvSource({"777,true", "777,false", "50000,true", "50000,false"})
  void eachTestMeetsOnlyTheRowsThatPassedWhateverThePages(int pageRows, boolean dictionaries)
      throws IOException {
    ParquetProperties properties =
        ParquetProperties.builder()
            .withDictionaryEncoding(dictionaries)
            .withPageRowCountLimit(pageRows)
            .build();
    List<Group> rows = IntStream.range(0, 35_000).mapToObj(ParquetSourceTest::oldForms).toList();
    Files.write(file.writable(), LibraryFile.of(OLD_FORMS, properties, rows));
    Multiples second = new Multiples(5, new AtomicInteger());

    Seq kept =
        read(
            source()
                .withFilter(
                    new ScanFilter(List.of(new Multiples(7, new AtomicInteger()), second), null)));

    assertThat(second.seen()).hasValue(5000);
    Seq expected = read(source()).gather(IntStream.range(0, 1000).map(i -> 35 * i).toArray());
    assertThat(Texts.of(kept)).isEqualTo(Texts.of(expected));
  }

  /** Keeps the rows whose word is one of some, and fails on a certain other. */
  private record Words(List<String> kept, String refused, AtomicInteger seen) implements RowTest {
    @Override
    public Set<String> fields() {
      return Set.of("word");
    }

    @Override
    public int[] passing(Seq table) {
      seen.addAndGet(table.size());
      return IntStream.range(0, table.size()).filter(i -> keeps((Rec) table.get(i))).toArray();
    }

    boolean keeps(Rec row) {
      String word = String.valueOf(row.get("word"));
      if (word.equals(refused)) {
        throw SplException.badArgument("refused");
      }
      return kept.contains(word);
    }
  }

  @ParameterizedTest
  @CsvSource({"777,w1", "50000,w1", "777,null", "50000,null"})
  void aDictionaryIsTestedInPlaceOfItsRows(int pageRows, String word) throws IOException {
    Seq all = wordsWithNulls(pageRows);
    Words test = new Words(List.of(word, "w5"), "", new AtomicInteger());

    Seq kept = read(source().withFilter(new ScanFilter(List.of(test), null)));

    assertThat(test.seen()).hasValueLessThan(100);
    assertThat(kept.size()).isPositive();
    assertThat(Texts.of(kept)).isEqualTo(Texts.of(all.gather(test.passing(all))));
  }

  @Test
  void aTestThatFailsOnItsDictionaryMeetsOnlyTheRowsLeftToIt() throws IOException {
    Seq all = wordsWithNulls(777);
    Multiples even = new Multiples(2, new AtomicInteger());
    Words test = new Words(List.of("w4"), "w1", new AtomicInteger());

    Seq kept = read(source().withFilter(new ScanFilter(List.of(even, test), null)));

    Seq halved = all.gather(even.passing(all));
    assertThat(Texts.of(kept)).isEqualTo(Texts.of(halved.gather(test.passing(halved))));
  }

  /** Nulls come singly and in long runs, in a field with a dictionary and one without. */
  private Seq wordsWithNulls(int pageRows) throws IOException {
    MessageType type =
        MessageTypeParser.parseMessageType(
            "message m { required int32 id; optional binary word (UTF8); optional int64 n; }");
    List<Group> rows = new ArrayList<>();
    List<Object> numbers = new ArrayList<>();
    for (int i = 0; i < 35_000; i++) {
      Group row = new SimpleGroup(type).append("id", i);
      boolean gap = i % 7 == 0 || i % 1000 > 850;
      rows.add(gap ? row : row.append("word", "w" + i % 10).append("n", 3L * i));
      numbers.add(gap ? null : 3L * i);
    }
    ParquetProperties properties =
        ParquetProperties.builder()
            .withDictionaryEncoding("n", false)
            .withPageRowCountLimit(pageRows)
            .build();
    Files.write(file.writable(), LibraryFile.of(type, properties, rows));
    Seq all = read(source());
    assertThat(Columns.field(all.column(), 2).toArray()).isEqualTo(numbers.toArray());
    return all;
  }

  @Test
  void picksCodesFromRunsAndPackedBitsAsDecodingAllWould() {
    Random random = new Random(1);
    for (int width = 0; width < 32; width++) {
      int[] codes = new int[1 + random.nextInt(500)];
      for (int i = 0; i < codes.length; i++) {
        codes[i] = i / 70 % 2 == 1 ? codes[i - 1] : (int) random.nextLong(1L << width);
      }

      for (int share : new int[] {2, 7}) {
        int[] places =
            IntStream.range(0, codes.length).filter(i -> random.nextInt(share) == 0).toArray();
        int[] picked = new int[codes.length];
        RleBitPacked.decodeAt(encoded(codes, width), width, codes.length, places, picked);
        assertThat(Arrays.copyOf(picked, places.length))
            .isEqualTo(Arrays.stream(places).map(i -> codes[i]).toArray());
      }
    }
  }

  @Test
  void findsAndSpreadsCodesBetweenNulls() {
    Random random = new Random(2);
    for (int percentNull : new int[] {1, 2, 5, 30, 90}) {
      int[] levels = new int[3000];
      int[] codes = new int[levels.length];
      for (int row = 0; row < levels.length; row++) {
        boolean repeats = row / 200 % 2 == 1;
        levels[row] = repeats ? levels[row - 1] : random.nextInt(100) < percentNull ? 0 : 1;
        codes[row] = repeats ? codes[row - 1] : random.nextInt(5);
      }
      int[] present = IntStream.range(0, levels.length).filter(row -> levels[row] == 1).toArray();
      int[] stored = Arrays.stream(present).map(row -> codes[row]).toArray();
      int[] rows = new int[stored.length];
      byte[] odd = {0, 0, 1, 0, 1, 0};
      int found = RleBitPacked.passing(encoded(stored, 3), 3, stored.length, odd, rows);
      Presence presence = Presence.of(encoded(levels, 1), levels.length);
      presence.toRows(rows, found);

      assertThat(Arrays.copyOf(rows, found))
          .isEqualTo(Arrays.stream(present).filter(row -> codes[row] % 2 == 1).toArray());
      int[] spread = Arrays.copyOf(stored, levels.length);
      presence.spread(null, spread, stored.length);
      assertThat(spread)
          .isEqualTo(
              IntStream.range(0, levels.length)
                  .map(row -> levels[row] == 1 ? codes[row] : -1)
                  .toArray());
    }
  }

  private static ByteBuffer encoded(int[] numbers, int width) {
    ByteOutput out = new ByteOutput(0);
    RleBitPacked.encode(numbers, 0, numbers.length, width, out);
    return ByteBuffer.wrap(out.toArray());
  }

  @Test
  void nullIsBelowEverything() {
    assertThat(pagesWithin(null, 1, 5, null, 1)).containsExactly(null, 1);
    assertThat(pagesWithin(1, null, 5, null, 0)).containsExactly(5);
  }

  @Test
  void keepsWhatParquetOrdersOtherwise() {
    assertThat(pagesWithin(9, null, 1.0, Double.NaN)).containsExactly(Double.NaN);
    assertThat(pagesWithin(null, "\uFF21", "😀")).containsExactly("😀");
    assertThat(pagesWithin("text", null, 1, 2)).containsExactly(1, 2);
  }
}

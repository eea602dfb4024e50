package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.SparException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged files give a result or a proper error. {@code -Dfuzz.seconds=N} tries for longer. */
class StorageFuzzTest {
  private static final int ROUNDS = 600;
  private static final int SECONDS = Integer.getInteger("fuzz.seconds", 0);
  private static final String VALUES =
      "=40.new(~:id,~/4:x,\"k\"/(~%3):s,fill(\"é\",~):text,decimal(~):d,"
          + "date(\"2024-01-01\")+~:day,"
          + "if(~%3>0,to(~%4)):list,{a:[{b:~}]}:nested)";

  @TempDir Path home;
  private DataFolder folder;

  @BeforeEach
  void open() {
    folder = new DataFolder(home);
  }

  @Test
  void btx() throws IOException {
    folder.run(VALUES, ">T(\"a.btx\":A1),file(\"b.btx\").export@z(A1;id\\4)");
    fuzz("btx", "=[T(f).len(),file(f).iselect@b(5:9,#1).skip()]", "a.btx", "b.btx");
  }

  @Test
  void parquet() throws IOException, SQLException {
    folder.run(VALUES, ">T(\"a.parquet\":A1)");
    List<String> names = new ArrayList<>(List.of("a.parquet"));
    for (String options :
        List.of("uncompressed", "uncompressed, parquet_version v2", "snappy", "zstd", "lz4_raw")) {
      names.add(names.size() + ".parquet");
      folder.sql(
          "copy (from './a.parquet') to './%d.parquet' (compression %s)"
              .formatted(names.size() - 1, options));
    }
    fuzz("parquet", "=len(string(T(f).select(#1!=3)))", names.toArray(String[]::new));
  }

  @Test
  void ctx() throws IOException {
    folder.run(VALUES, ">T(\"a.ctx\":A1)");
    fuzz("ctx", "=T(f).len()", "a.ctx");
  }

  private void fuzz(String extension, String reading, String... seeds) throws IOException {
    String name = "damaged." + extension;
    var script = folder.spar().compile(reading.replace("(f)", "(\"" + name + "\")"));
    Random random = new Random(8);
    long deadline = System.nanoTime() + SECONDS * 1_000_000_000L;
    int refused = 0;
    for (int round = 0; round < ROUNDS || System.nanoTime() < deadline; round++) {
      byte[] seed = Files.readAllBytes(home.resolve(seeds[round % seeds.length]));
      Files.write(home.resolve(name), damage(seed, random));
      try {
        script.call().value();
      } catch (SparException e) {
        refused++;
        assertThat(e.code()).as("round %d: %s", round, e).isNotIn("INTERNAL", "MEMORY_LIMIT");
      }
    }
    assertThat(refused).isPositive();
  }

  private static byte[] damage(byte[] seed, Random random) {
    byte[] bytes =
        random.nextInt(10) == 0 ? Arrays.copyOf(seed, 1 + random.nextInt(seed.length)) : seed;
    for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
      int at = random.nextInt(random.nextInt(8) == 0 ? Math.min(64, bytes.length) : bytes.length);
      int end = Math.min(bytes.length, at + 1 + random.nextInt(5));
      switch (random.nextInt(4)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> bytes[at] = (byte) random.nextInt();
        case 2 -> Arrays.fill(bytes, at, end, (byte) 0xFF);
        default -> System.arraycopy(bytes, random.nextInt(at + 1), bytes, at, end - at);
      }
    }
    return bytes;
  }
}

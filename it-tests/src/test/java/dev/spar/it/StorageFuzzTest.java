package dev.spar.it;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.SparException;
import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Damaged files give a result or a proper error. {@code -Dfuzz.seconds=N} tries for longer. */
class StorageFuzzTest {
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
    folder = folder.with("spl.planner", "always");
    fuzz("parquet", "=len(string([T(f),T(f).select(id%3>0)]))", names.toArray(String[]::new));
  }

  @Test
  void ctx() throws IOException {
    folder.run(VALUES, ">T(\"a.ctx\":A1)");
    fuzz("ctx", "=T(f).len()", "a.ctx");
  }

  @Test
  void appending() throws IOException {
    folder.run(
        "=1100.new(~:id)", ">T(\"a.btx\":A1),T(\"b.btx\":A1.to(9)),T(\"a.parquet\":A1.to(9))");
    fuzz("btx", "=file(f).export@ab(1100.new(~:id))", "a.btx", "b.btx");
    fuzz("parquet", "=file(f).export@a([{id:1}])", "a.parquet");
  }

  @Test
  void json() throws IOException {
    folder.run(VALUES, ">file(\"a.json\").write(json(A1.to(5))),T(\"a.jsonl\":A1.to(5))");
    fuzz("json", "=len(string(T(f)))", "a.json");
    fuzz("jsonl", "=len(string(T(f)))", "a.jsonl");
    fuzz(StorageFuzzTest::spliced, "json", "=len(json([json(file(f).read())]))", "a.json");
    fuzz(StorageFuzzTest::spliced, "json", "=len(string(json@v(file(f).read())))", "a.json");
  }

  /** Its checksums cover all the rows, so damage is either harmless or reported. */
  @Test
  void gzip() throws IOException {
    folder.with("spl.batchRows", "5").run(">T(\"a.csv.gz\":20.new(~:id))");
    byte[] whole = Files.readAllBytes(home.resolve("a.csv.gz"));
    Damage.fuzz(
        300,
        random -> {
          byte[] damaged = Damage.of(whole.clone(), random);
          Files.write(home.resolve("damaged.csv.gz"), damaged);
          try {
            String sum = folder.run("=T(\"damaged.csv.gz\").sum(id)");
            // A file that is cut between two members is a whole, shorter one.
            if (damaged.length == whole.length) {
              assertThat(sum).isEqualTo("210");
            }
            return false;
          } catch (SparException e) {
            assertThat(e.code()).as("%s", e).isIn("IO", "BAD_DATA");
            return true;
          }
        });
  }

  @Test
  void xlsx() throws IOException {
    folder.run(VALUES, ">T(\"a.xlsx\":A1.to(5).new(id,x,s,day,id>2:flag))");
    fuzz(StorageFuzzTest::withDamagedPart, "xlsx", "=T(f).len()", "a.xlsx");
  }

  private static byte[] spliced(byte[] seed, Random random) {
    String text = new String(seed, ISO_8859_1);
    return Damage.spliced(text, text, random).getBytes(ISO_8859_1);
  }

  /** Damages the XML inside, which the archive's checksums would otherwise shield. */
  private static byte[] withDamagedPart(byte[] archive, Random random) throws IOException {
    Path file = Files.write(Files.createTempFile("parts", ".zip"), archive);
    try {
      try (FileSystem parts = FileSystems.newFileSystem(file);
          Stream<Path> all = Files.walk(parts.getPath("/"))) {
        List<Path> names = all.filter(Files::isRegularFile).sorted().toList();
        Path part =
            random.nextBoolean()
                ? parts.getPath("xl/worksheets/sheet1.xml")
                : names.get(random.nextInt(names.size()));
        String xml = Files.readString(part, ISO_8859_1);
        Files.writeString(part, Damage.spliced(xml, xml, random), ISO_8859_1);
      }
      byte[] damaged = Files.readAllBytes(file);
      return random.nextInt(5) == 0 ? Damage.of(damaged, random) : damaged;
    } finally {
      Files.delete(file);
    }
  }

  private interface Damaging {
    byte[] apply(byte[] seed, Random random) throws IOException;
  }

  private void fuzz(String extension, String reading, String... seeds) throws IOException {
    fuzz(Damage::of, extension, reading, seeds);
  }

  private void fuzz(Damaging damaging, String extension, String reading, String... seeds)
      throws IOException {
    String name = "damaged." + extension;
    var script = folder.spar().compile(reading.replace("(f)", "(\"" + name + "\")"));
    Damage.fuzz(
        600,
        random -> {
          byte[] seed = Files.readAllBytes(home.resolve(seeds[random.nextInt(seeds.length)]));
          Files.write(home.resolve(name), damaging.apply(seed, random));
          try {
            script.call().value();
            return false;
          } catch (SparException e) {
            assertThat(e.code()).as("%s", e).isNotIn("INTERNAL", "MEMORY_LIMIT");
            return true;
          }
        });
  }
}

package dev.spar.runtime.library.group;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.spar.api.Spar;
import dev.spar.api.SparException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Each operator that holds rows spills when memory is short, and gives the same rows in the same
 * order.
 */
class SpillingTest {
  @TempDir static Path home;

  @BeforeAll
  static void writeFiles() throws IOException {
    Random random = new Random(1);
    for (String name : List.of("a.csv", "b.csv")) {
      StringBuilder rows = new StringBuilder("id,k,g,v,s,code\n");
      for (int id = 1; id <= 600; id++) {
        String key = id % 4 == 0 ? "7" : id % 17 == 0 ? "" : "" + random.nextInt(500);
        String value = random.nextInt(5) == 0 ? "" : "" + random.nextInt(90);
        String code = id == 590 ? "A1" : "" + random.nextInt(400);
        rows.append(
            "%d,%s,%d,%s,t%d,%s\n"
                .formatted(id, key, random.nextInt(4), value, random.nextInt(450), code));
      }
      Files.writeString(home.resolve(name), rows);
    }
    Files.createDirectory(home.resolve("temp"));
    Files.createFile(home.resolve("no-folder"));
  }

  private static Object run(String script, String memory, String folder) {
    Spar spar =
        Spar.builder()
            .set("spl.home", home)
            .set("spl.memory", memory)
            .set("spl.batchRows", 25)
            .set("spl.tempPath", folder)
            .open();
    return spar.compile(script + "\n=A1.(~.array())").call().value();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "$select a.id, b.id, b.s from a.csv a join b.csv b on a.k=b.k",
        "$select a.id, b.id from a.csv a left join b.csv b on a.k=b.k and a.v>b.v+40",
        "$select a.id, b.id from a.csv a right join b.csv b on a.s=b.s and a.g=b.g",
        "$select a.id, b.id from a.csv a full join b.csv b on a.k=b.k and a.v=b.v+1",
        "$select a.id, b.id from a.csv a full join b.csv b on a.v*b.v=a.id+b.id",
        "$select a.id, b.id from a.csv a join b.csv b on a.code=b.code",
        "$select a.id, b.id from a.csv a left join b.csv b on a.k between b.id and b.id+b.g",
        "$select id from a.csv a where exists (select 1 from b.csv b where a.k=b.k and a.v>b.v)",
        "$select id from a.csv a where not exists (select 1 from b.csv b where a.s=b.s)",
        "$select id, row_number() over (order by s), rank() over (partition by g order by v), dense_rank() over (order by v desc) from a.csv",
        "$select ntile(7) over w, percent_rank() over w, cume_dist() over w from a.csv window w as (partition by g order by v)",
        "$select lag(s) over w, lead(v,130,-1) over w, lag(v,2) ignore nulls over w from a.csv window w as (order by k, id)",
        "$select first_value(s) over w, last_value(v) ignore nulls over w, nth_value(s,3) over w from a.csv window w as (partition by g order by v, id rows between 40 preceding and 2 following)",
        "$select sum(v) over w, min(s) over w, count(v) over w from a.csv window w as (order by s, id rows between current row and unbounded following)",
        "$select sum(v) over w, max(id) over w, count(*) over w from a.csv window w as (partition by g order by k range between 90 preceding and 5 following)",
        "$select sum(v) over (), sum(v) over (partition by code), count(distinct v) over (partition by g order by id) from a.csv",
        "$select count(distinct s), count(distinct k), count(distinct code), count(*) from a.csv",
        "$select g, count(distinct s), count(distinct v) from a.csv group by g",
        "$select id from a.csv order by s, v limit 5 offset 450",
        "=file(\"a.csv\").cursor@tc().groups(id;sum(v),s)",
        "=file(\"a.csv\").cursor@tc().groups(code;count(1),icount(g))",
        "=file(\"a.csv\").cursor@tc().groups@u(s,g;sum(v)+1,maxp(v).id,top(2,id))",
        "=file(\"a.csv\").cursor@tc().groups([g,k];median(,v))",
        "=file(\"a.csv\").cursor@tc().group@s(id\\500;icount(s)).fetch()",
        "=file(\"a.csv\").cursor@tc().sortx(code,v).fetch()"
      })
  void spillingChangesNothing(String script) throws IOException {
    Object expected = run(script, "1g", "temp");
    assertFalse(((List<?>) expected).isEmpty());
    for (String memory : List.of("1", "20k")) {
      assertEquals(expected, run(script, memory, "temp"));
    }
    try (Stream<Path> left = Files.list(home.resolve("temp"))) {
      assertEquals(List.of(), left.toList());
    }
    // It did spill, for it fails where it cannot.
    SparException failure = assertThrows(SparException.class, () -> run(script, "1", "no-folder"));
    assertTrue(failure.getMessage().contains("temporary"), failure.getMessage());
  }
}

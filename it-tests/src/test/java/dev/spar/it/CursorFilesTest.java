package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The files that a cursor writes or looks up as it is read. */
class CursorFilesTest {
  private static final String ROWS = "=100.new(~:k).cursor()";

  @TempDir Path home;
  private DataFolder folder;

  @BeforeEach
  void open() {
    folder = new DataFolder(home).with("spl.batchRows", "10");
  }

  @ParameterizedTest
  @ValueSource(strings = {">A1.close()", ">1", "for A1,1\tbreak"})
  void rejectsAndGroupsAreWrittenWhenTheReaderStopsEarly(String stop) {
    folder.run(
        ROWS
            + ".select(k%2==0;file(\"odd.btx\")).groupn(k%4/2+1;[file(\"a.btx\"),file(\"b.btx\")])",
        ">A1.fetch(2)",
        stop,
        "=1");
    assertThat(folder.run("=[\"odd\",\"a\",\"b\"].(T(~+\".btx\").len())"))
        .isEqualTo("[50, 25, 25]");
  }

  @Test
  void aScriptThatFailsWritesNoRejects() throws IOException {
    assertThatThrownBy(
            () -> folder.run(ROWS + ".select(k>5;file(\"no.btx\"))", ">A1.fetch(2)", "=unknown"))
        .hasMessageContaining("unknown");
    assertThat(folder.files()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(strings = {"t.parquet", "t.ctx"})
  void aLateFloatMakesTheColumnFloats(String name) {
    folder = new DataFolder(home);
    folder.run(">T(\"t.csv\":400000.new(~:k,if(~==399999,0.5,~):v))");
    assertThat(
            folder.run(
                ">T(\"%s\":T@c(\"t.csv\"))".formatted(name),
                "=T(\"%s\").m([1,-2,-1]).(v)".formatted(name)))
        .isEqualTo("[1.0, 0.5, 400000.0]");
    assertThatThrownBy(
            () -> folder.run(">T(\"x%s\":[9007199254740993,0.5].new(~:v))".formatted(name)))
        .hasMessageContainingAll("column v", "9007199254740993");
  }

  @Test
  void aDimensionThatFitsIsNotReadForEveryBatch() {
    folder.run(">T(\"d.btx\":(to(100)|[500,500]).new(~:id,~*2:n))");
    String joined = ".joinx(k,file(\"d.btx\"):id,n)";
    assertThat(
            folder.run(
                "=2000.new(~%101:k).cursor()" + joined,
                ">A1.skip(500),movefile(file(\"d.btx\"),\"e.btx\")",
                ">x=A1.total(count(1),count(n!=if(k>0,k*2))),movefile(file(\"e.btx\"),\"d.btx\")",
                "=x"))
        .isEqualTo("[1500, 0]");
    assertThatThrownBy(
            () -> folder.run("=2000.new(if(~<2000,1,500):k).cursor()" + joined + ".skip()"))
        .hasMessageContaining("500");
  }
}

package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Large {@code .btx} files, and those that depend on the time zone. */
class BtxFileTest {
  @TempDir Path home;

  @Test
  void blocksPairUpWhenTheIndexIsFull() {
    assertThat(
            new DataFolder(home)
                .run(
                    "=file(\"g.btx\")",
                    ">A1.export@z(3000.new(~\\3:g,~:n);g),A1.export@az(6000.new(~\\3+5000:g,~+3000:n);g)",
                    "=50.(A1.import@b(;~:50))",
                    "=[A3.conj().(n)==to(9000),A3.count(#>1 && ~.g==~[-1].m(-1).g),A3.min(~.len())>99]"))
        .isEqualTo("[true, 0, true]");
  }

  @Test
  void aBlockLargerThanAMorselIsReadInPieces() {
    assertThat(
            new DataFolder(home)
                .with("spl.batchRows", "8")
                .run(
                    "=3000.new(~:n,fill(\"x\",if(~==1500,70000,~%50)):s)",
                    ">T(\"t.btx\":A1)", "=T(\"t.btx\").([n,s])==A1.([n,s])"))
        .isEqualTo("true");
  }

  @Test
  void iselectFindsRepeatedKeysOnBothSidesOfABlock() {
    assertThat(
            new DataFolder(home)
                .run(
                    "=file(\"t.btx\")",
                    ">A1.export@b(50000.new(~\\700:k))",
                    "=[A1.iselect@br([1,2,40,99],k).skip(),A1.iselect@b([1,2,40],k).skip(),"
                        + "A1.iselect@b(70:,k).skip(),A1.iselect@b(:-1,k).skip()]"))
        .isEqualTo("[2100, 3, 1001, 0]");
  }

  @Test
  void datesAreKeptWhereClocksChange() {
    assertThat(
            in("America/Sao_Paulo")
                .run(
                    "=3000.new(date(\"1800-01-01\")+~*53:day,datetime(day,time(\"12:30:00\")):noon)",
                    ">T(\"t.btx\":A1)",
                    "=T(\"t.btx\").([day,noon])==A1.([day,noon])"))
        .isEqualTo("true");
  }

  private DataFolder in(String zone) {
    return new DataFolder(home).with("spl.timeZone", zone);
  }

  @Test
  void aTimeThatTheClocksSkipIsKeptAndIsTheNextHourToOtherReaders() {
    DataFolder folder = in("America/New_York");
    folder.run(">T(\"t.btx\":[datetime(2024,3,10,2,30,0),datetime(2024,3,10,3,30,0)])");
    assertThat(folder.run("=T(\"t.btx\").(hour(_1))")).isEqualTo("[2, 3]");
    assertThat(in("UTC").run("=T(\"t.btx\").(hour(_1))")).isEqualTo("[7, 7]");
  }

  @ParameterizedTest
  @CsvSource({
    "2024-01-01T10:00:00.000001,microseconds",
    "2024-03-10T02:30:00.5,the clocks of America/New_York skip"
  })
  void whatTheFormatCannotHoldIsAnError(LocalDateTime value, String reason) {
    var call = in("America/New_York").spar().compile(">T(\"t.btx\":[v])").call().set("v", value);
    assertThatThrownBy(call::value).hasMessageContaining(reason);
    assertThat(home.resolve("t.btx")).doesNotExist();
  }

  /** With 1024 groups, every slot of the index holds a block. */
  @ParameterizedTest
  @ValueSource(strings = {"b(A1.to(3))", "z(A1)", "z(A1;n)"})
  void instantsAndWallClockTimesStayWhatTheyWere(String export) {
    assertThat(
            in("Europe/Paris")
                .run(
                    "=1024.new(~:n,datetime(2024,7,1,12,0,0):wall,datetime(1719828000000):instant)",
                    ">file(\"t.btx\").export@" + export + ",file(\"t.btx\").export@a" + export,
                    "=T(\"t.btx\")",
                    "=[A3.(n)==A3.to(A3.len()\\2).(n)*2,json(A3.m(-1).array().to(2,3))]"))
        .isEqualTo("[true, \"[\\\"2024-07-01 12:00:00\\\",\\\"2024-07-01T12:00:00+02:00\\\"]\"]");
  }

  @Test
  void aFileWithoutMarksKeepsTheRepeatedHourApart() throws IOException {
    DataFolder folder = in("America/New_York");
    folder.run(">T(\"t.btx\":[datetime(1730611800000),datetime(1730615400000)])");
    byte[] bytes = Files.readAllBytes(home.resolve("t.btx"));
    Arrays.fill(bytes, 6, 10, (byte) 0);
    Files.write(home.resolve("t.btx"), bytes);
    assertThat(folder.run("=T(\"t.btx\").(long(_1))")).isEqualTo("[1730611800000, 1730615400000]");
  }
}

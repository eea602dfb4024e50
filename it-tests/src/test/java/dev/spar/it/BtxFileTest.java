package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.TimeZone;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
    TimeZone usual = TimeZone.getDefault();
    TimeZone.setDefault(TimeZone.getTimeZone("America/Sao_Paulo"));
    try {
      assertThat(
              new DataFolder(home)
                  .run(
                      "=3000.new(date(\"1800-01-01\")+~*53:day,datetime(day,time(\"12:30:00\")):noon)",
                      ">T(\"t.btx\":A1)",
                      "=T(\"t.btx\").([day,noon])==A1.([day,noon])"))
          .isEqualTo("true");
    } finally {
      TimeZone.setDefault(usual);
    }
  }
}

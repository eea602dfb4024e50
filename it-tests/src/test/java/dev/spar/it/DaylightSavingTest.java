package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.spar.api.JavaValues;
import dev.spar.api.Spar;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The time functions in New York, while the JVM is elsewhere. In 2024 its clocks skipped 02:00 on
 * March 10, and showed 01:00 twice on November 3.
 */
class DaylightSavingTest {
  private static final Spar NEW_YORK =
      Spar.builder().set("spl.timeZone", "America/New_York").open();

  private static final String PRELUDE =
      """
      >first=datetime(1730611800000),again=datetime(1730615400000)
      >before=datetime("2024-03-10T01:00:00-05:00"),after=datetime("2024-03-10T08:00:00Z")
      """;

  private static String text(String script) {
    return JavaValues.exactText(NEW_YORK.compile(PRELUDE + script).call().withInstants().value());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = ';',
      quoteCharacter = '`',
      textBlock =
          """
          [first,again,first<again];[2024-11-03 01:30:00-04:00,2024-11-03 01:30:00-05:00,true]
          long(again);1730615400000
          long(datetime(2024,7,1,0,0,0));1719806400000
          [date(1730606400000-1),time(1730615400000),hour(again),day(after)];[2024-11-02,01:30:00,1,10]
          [date("2024-03-11T03:00:00Z"),date("2024-03-11T03:00:00")];[2024-03-10,2024-03-11]
          [interval@s(first,again),interval@ms(before,after),interval@rs(again,first)];[3600,7200000,-3600.0]
          interval@s(datetime(2024,3,10,1,0,0),datetime(2024,3,10,4,0,0));10800
          interval@s(datetime(2024,3,10,1,0,0),after);7200
          [interval(before,elapse(before,1)),interval@s(before,elapse(before,1))];[1,82800]
          [elapse@s(before,3600),elapse@s(first,3600)];[2024-03-10 03:00:00,2024-11-03 01:30:00-05:00]
          elapse@s(datetime(2024,3,10,1,0,0),3600);2024-03-10 02:00:00
          [elapse(again,0),elapse@m(again,1)];[2024-11-03 01:30:00-05:00,2024-12-03 01:30:00]
          elapse(datetime("2024-03-09T02:30:00-05:00"),1);2024-03-10 03:30:00
          datetime@m(elapse@ms(again,1500));2024-11-03 01:30:00-05:00
          interval@s(datetime(again),again);9000
          periods@s(before,after,3600).(hour(~));[1,3,4]
          periods@so(first,again,1800).(interval@s(first,~));[0,1800,3600]
          periods(before,elapse(after,2)).(string(~,"dd HH"));["10 01","11 00","12 00","12 04"]
          range(first,again,2).(interval@s(first,~));[0,1800,3600]
          long(workday(again,1))-long(again);86400000
          [first,again].(string(~,"HH:mm XXX"));["01:30 -04:00","01:30 -05:00"]
          [string(date(2024,7,1),"z"),format("%tz",again),format("%tz",date(2024,7,1))];["EDT","-0500","-0400"]
          datetime("03 Nov 2024 06:30 GMT","dd MMM yyyy HH:mm z")==again;true
          time("06:30Z","HH:mmX");01:30:00
          [wallclock(first,"UTC"),wallclock(again),wallclock("2024-07-01 08:00:00","+05:30")];[2024-11-03 05:30:00,2024-11-03 01:30:00,2024-07-01 17:30:00]
          [instant("2024-11-03 07:30:00","Europe/Berlin"),instant(again,"UTC")].(~==again);[true,true]
          [instant("2024-11-03 01:30:00")==first,instant("2024-03-10 02:30:00")];[true,2024-03-10 03:30:00]
          [ifdate(again),typeof@x(again),abs(interval@s(now(),instant(wallclock(now(),"UTC"),"UTC")))<60];[true,"datetime",true]
          """)
  void gives(String expression, String expected) {
    assertThat(text("=" + expression)).isEqualTo(expected);
  }

  @Test
  void generatedLoopsAgree() {
    String script =
        """
        =to(200000).new(1730500000000+~*1000:ms,datetime(ms):t,elapse@s(t,3600):later)
        =A3.count(long(t)==ms && interval@s(t,later)==3600 && long(later)==ms+3600000 && date(t)==date(ms))
        =[A4,A3.count(hour(t)==1 && day(t)==3),A3.count(interval@s(t,elapse(t,1))==90000)]
        """;
    assertThat(text(script)).isEqualTo("[200000,7200,86400]");
  }

  @Test
  void anUnknownZoneIsAnError() {
    assertThatThrownBy(() -> text("=wallclock(first,\"Europe/Atlantis\")"))
        .hasMessageContaining("Europe/Atlantis")
        .hasMessageContaining("cell A3");
  }
}

package dev.spar.runtime.library.group;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.spar.api.Spar;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The paths that only large inputs take, each checked against a plainer way to the same result. */
class LargeGroupingTest {
  private static final String ROWS =
      """
      =to(60000).new(~:id,~*7919%20011:many,"t"/(~*7919%50021):text,if(~%11>0,~*31%997/7):v)
      >file("rows.csv").export@tc(A1)
      =file("rows.csv").import@tc()
      """;

  @TempDir Path home;

  private Object run(String script, String setting, Object value) {
    Spar spar = Spar.builder().set("spl.home", home).set(setting, value).open();
    return spar.compile(ROWS + script).call().value();
  }

  @ParameterizedTest
  @ValueSource(strings = {"100k", "4m", "1g"})
  void groupxAgreesWithGroupsInAnyMemory(String memory) {
    String summary = "(text,id%2:odd;sum(id):s,count(v):n,max(v):m,id:first,top(2,id):t)";
    String script =
        "=file(\"rows.csv\").cursor@tc().groupx"
            + summary
            + ".fetch().(~.array())\n"
            + "=A4==A3.groups"
            + summary
            + ".(~.array())";
    assertEquals(true, run(script, "spl.memory", memory));
  }

  @ParameterizedTest
  @ValueSource(strings = {"100k", "1g"})
  void groupxKeepsMembersInInputOrder(String memory) {
    String script =
        """
        =file("rows.csv").cursor@tc().groupx(many;~:rows,iterate(~~*3+id,1):i).fetch()
        =A4.([many,rows.(id),i])==A3.group(many).([many,~.(id),~.groups(;iterate(~~*3+id,1):i).i])
        """;
    assertEquals(true, run(script, "spl.memory", memory));
  }

  @Test
  void floatSumsDoNotDependOnThreads() {
    String script = "=[A3.sum(v),A3.groups(id%7;sum(v):s).(s),A3.groups(many%5000;avg(v):a).(a)]";
    assertEquals(run(script, "spl.threads", 1), run(script, "spl.threads", 4));
  }

  @Test
  void manyGroupsAgreeWithSubsets() {
    String script =
        """
        =A3.groups(many;sum(id),min(v),max(id),count(v)).(~.array())
        =A3.group(many;~.sum(id),~.min(v),~.max(id),~.count(v)).(~.array())
        =A3.group(many*1000).([many,~.sum(id),~.min(v),~.max(id),~.count(v)])
        =[A4.len(),A4==A5,A4==A6]
        """;
    assertEquals(List.of(20011, true, true), run(script, "spl.threads", 4));
  }

  @Test
  void distinctStringsPairOffAsOtherValuesDo() {
    String script =
        """
        =A3.id(text)
        =A3.select(id%3==0).id(text)
        =[A4.len(),A4==A3.id@u(text).sort(),A4^A5==A5,A4\\A5==(A4.rvs()\\A5).rvs(),(A4\\A5).len()]
        """;
    assertEquals(List.of(50021, true, true, true, 30021), run(script, "spl.threads", 4));
  }
}

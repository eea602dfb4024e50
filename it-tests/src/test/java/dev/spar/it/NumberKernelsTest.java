package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Kernels, compiled loops and aggregates give the values, types and scales that rows give. */
class NumberKernelsTest {
  private static final int SEEDS = Integer.getInteger("kernels.seeds", 150);
  private static final Spar PLAIN =
      Spar.builder().set("spl.planner", "never").set("spl.timeZone", "Europe/Berlin").open();
  private static final Spar COMPILED =
      PLAIN.with(Map.of("spl.planner", "always", "spl.batchRows", "16"));

  /**
   * Decimals of one scale, of several, with nulls, among integers, and near the limit of a long.
   */
  private static final String NUMBERS =
      """
      =24.new(~%3:g,decimal(~*~*7-900)*decimal("0.01"):even,decimal(string((~-9)/8)):mixed,\
      if(~%4>0,decimal(~-12)*decimal("0.005")):gaps,if(~%3==0:~-12,~%5==0:3000000000,~%7>0:decimal(~/"."/~)):some,\
      decimal(~%10/"99999999999999.995"):huge,~-12:n,if(~%2==0,~*100000):k,(~-9)*0.125+0.005:f)""";

  /** Every 20 minutes of the night in which Berlin's clocks went back, and a wall-clock time. */
  private static final String INSTANTS =
      "=24.new(datetime(1729983600000+~*1200000):t,if(~%5>0,datetime(1729983600000+(~*7%24)*1200000)):u,datetime(2024,10,27,2,20,0):w,~-12:n)";

  private static final List<String> LEAVES =
      List.of(
          "even",
          "even",
          "mixed",
          "mixed",
          "gaps",
          "some",
          "huge",
          "n",
          "k",
          "f",
          "2",
          "0",
          "0.15",
          "1.0",
          "-2147483647",
          "null",
          "decimal(\"0.50\")",
          "decimal(\"1.0000000000000000000000\")",
          "decimal(f)",
          "decimal(n)");
  private static final List<String> FORMS =
      List.of(
          "(X+X)",
          "(X+X)",
          "(X-X)",
          "(X-X)",
          "(X*X)",
          "(X*X)",
          "(X/4)",
          "(-(X))",
          "round(X,2)",
          "round(X)",
          "round(X,-1)",
          "round(X,5)",
          "floor(X,1)",
          "ceil(X,1)",
          "abs(X)",
          "sign(X)",
          "float(X)",
          "long(X)",
          "ifn(X,X)",
          "nvl(X,X)",
          "max(X,X)",
          "if(X<X,X,X)",
          "if(X>=X,1,0)",
          "if(X==X,X)",
          "if(X!=X,X,0)");

  private static final Pattern FLOATS = Pattern.compile("\\bf\\b|float|floor|ceil|/4|0\\.15|1\\.0");

  private static String draw(Random random, int depth) {
    if (depth == 0) {
      return LEAVES.get(random.nextInt(LEAVES.size()));
    }
    String[] parts = FORMS.get(random.nextInt(FORMS.size())).split("X", -1);
    StringBuilder text = new StringBuilder(parts[0]);
    for (int i = 1; i < parts.length; i++) {
      text.append('(').append(draw(random, random.nextInt(depth))).append(')').append(parts[i]);
    }
    return text.toString();
  }

  /** Each member with its type and places, or the error. */
  private static String shown(Spar spar, String script) {
    try {
      String members =
          Notation.write(spar.compile(script + "\nreturn R.(typeof@x(~)/\" \"/~)").call().value());
      // Among floats, a kernel holds an integer without its width.
      return FLOATS.matcher(script.substring(script.indexOf('\n'))).find()
          ? members.replace("int ", "long ")
          : members;
    } catch (RuntimeException failure) {
      assertThat(failure).as(script).hasMessageContaining("overflow");
      return "overflow";
    }
  }

  private static void assertAgree(String table, String plain, String compiled) {
    assertThat(shown(COMPILED, table + "\n" + compiled))
        .as(compiled)
        .isEqualTo(shown(PLAIN, table + "\n" + plain));
  }

  @Test
  void expressionsAgree() {
    for (int seed = 0; seed < SEEDS; seed++) {
      String script = ">R=A1.(" + draw(new Random(seed * 7919L), 3) + ")";
      assertAgree(NUMBERS, script, script);
    }
  }

  @Test
  void compiledLoopsAgree() {
    for (int seed = 0; seed < SEEDS / 10; seed++) {
      String value =
          draw(new Random(seed * 104729L), 2)
              .replaceAll("\\b(even|mixed|gaps|some|huge|n|k|f)\\b", "A3.$1");
      String script = ">R=[]\nfor A1\t>R.insert(0," + value + ")";
      assertAgree(NUMBERS, script, script);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "even",
        "mixed",
        "gaps",
        "some",
        "huge*100",
        "if(n>9,even)",
        "if(g==1,even,0)",
        "if(n<4:mixed,n<9:even*gaps;huge)"
      })
  void aggregatesAgree(String value) {
    String byHand =
        ">R=[1,2,0].conj((v=A1.select(g==get(1)).("
            + value
            + ").select(~!=null),"
            + "s=if(v.len()>0,v.iterate(~~+~,0)),[s,s/v.len(),v.iterate(if(~~==null||~<~~,~,~~)),v.iterate(if(~>~~,~,~~))]))";
    String calls =
        IntStream.range(0, 4)
            .mapToObj(i -> List.of("sum", "avg", "min", "max").get(i) + "(" + value + ")")
            .collect(Collectors.joining(","));
    assertAgree(
        NUMBERS,
        byHand,
        ">R=A1.cursor().groups@u(g;" + calls + ").sort((g+2)%3).conj([#2,#3,#4,#5])");
    assertAgree(
        NUMBERS,
        byHand,
        ">R=A1.group(g;~."
            + calls.replaceAll(",(avg|min|max)", ",~.$1")
            + ").sort((g+2)%3).conj([#2,#3,#4,#5])");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "t",
        "t<u",
        "t==u",
        "t>=w",
        "w==t",
        "t>datetime(1729990800000)",
        "t<=\"2024-10-27 02:30:00\"",
        "u==\"2024-10-27T01:00:00Z\"",
        "t+1",
        "t-n",
        "t-u",
        "w-t",
        "ifn(u,t)",
        "if(n>0,t,w)",
        "max(t,u)",
        "hour(t)",
        "date(u)",
        "long(t+n)",
        "interval@s(t,u)",
        "interval@s(w,t)",
        "elapse@s(t,n*1000)",
        "elapse(t,n)",
        "elapse@m(t,n)",
        "elapse(elapse(t,-210),n)",
        "interval(t,u)",
        "interval@s(datetime(1729990800000),u)",
        "datetime(t)",
        "datetime@m(t)",
        "time@m(u)",
        "time(w)",
        "pdate@m(t)",
        "hour(datetime(long(t)+n))",
        "long(t[-2:2].max())"
      })
  void instantsAgreeAroundARepeatedHour(String value) {
    String script = ">R=A1.(" + value + ").(if(ifdate(~),long(~),~))";
    assertAgree(INSTANTS, script, script);
  }

  @Test
  void extremeInstantsGoByTheirPointsInTime() {
    String script = ">R=A1.cursor().groups(n>-7;max(u),min(u)).conj([#2,#3]).(long(~))";
    assertAgree(INSTANTS, ">R=A1.group(n>-7).conj([~.max(long(u)),~.min(long(u))])", script);
  }

  @Test
  void openWindowsOfManyRowsAreNeverAllMade() {
    String script =
        "=300000.new(~:v).derive(v[:0].sum():sofar,v[0:].max():most).([sofar,most]).m(-1)";
    Spar spar =
        Spar.builder()
            .set("spl.planner", "always")
            .set("spl.batchRows", "32768")
            .set("spl.memory", "1g")
            .open();
    assertThat(Notation.write(spar.compile(script).call().value()))
        .isEqualTo("[45000150000, 300000]");
  }

  @Test
  void sumsOutgrowALong() {
    String script = "=(100*[decimal(\"9999999999999999.99\")]).groups(#%2;sum(~)).(string(#2))";
    assertThat(Notation.write(COMPILED.compile(script).call().value()))
        .isEqualTo("[\"499999999999999999.50\", \"499999999999999999.50\"]");
  }

  @Test
  void floatsRoundByTheirBinaryValue() {
    String script = ">R=A1.(round(decimal(~),2))";
    assertAgree("=2000.((~-1000)/200)", script, script);
  }
}

package dev.spar.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.spar.api.Spar;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The overloads that work on a column's bytes give what the declared functions give. */
class TextKernelsTest {
  private static final String ASCII = "aAbzZ@[`{ ,(?";
  private static final List<String> FILES = List.of("ascii.txt", "wide.txt", "pairs.txt");

  @TempDir static Path folder;

  @BeforeAll
  static void writeFiles() throws IOException {
    write(FILES.get(0), ASCII);
    write(FILES.get(1), ASCII + "éß中İ\uFFFD");
    write(FILES.get(2), ASCII + "é😀\uFFFD");
  }

  /** So many different strings that they are not held as a dictionary. */
  private static void write(String name, String alphabet) throws IOException {
    int[] letters = alphabet.codePoints().toArray();
    Random random = new Random(1);
    StringBuilder lines = new StringBuilder("s\tn\n");
    for (int row = 0; row < 3000; row++) {
      for (int left = random.nextInt(22); left > 0; left--) {
        lines.appendCodePoint(letters[random.nextInt(letters.length)]);
      }
      lines.append('\t').append(random.nextInt(9) - 3).append('\n');
    }
    Files.writeString(folder.resolve(name), lines);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'a':1}",
        "{'b':[]}",
        "{'b':[{'c':1.5}],'a':null}",
        "{'a':'x','a':2}",
        "{}",
        "[1]",
        "7",
        "{'a':{'d':[[],[1]]}}"
      })
  void jsonOfEachLineAgrees(String odd) throws IOException {
    String usual = "{'a':2,'b':[{'c':1},{'c':2}]}\n{'a':3.5,'b':[]}\n";
    Files.writeString(folder.resolve("lines.txt"), (usual + odd + "\n" + usual).replace('\'', '"'));
    String records = "=file(\"lines.txt\").import@si().(json(~))";
    assertAgree(records);
    assertAgree(records + ".select(ifr(~) && ~.fno(b)).([ift(b),b.len()])");
  }

  private static void assertAgree(String script) {
    Spar plain = Spar.builder().set("spl.home", folder).set("spl.planner", "never").open();
    Spar compiled = plain.with(Map.of("spl.planner", "always"));
    assertThat(Notation.write(compiled.compile(script).call().value()))
        .as(script)
        .isEqualTo(Notation.write(plain.compile(script).call().value()));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "(len(s))",
        "(left(s,n))",
        "(right(s,n))",
        "(mid(s,abs(n)+1))",
        "(mid(s,2,abs(n)))",
        "(upper(s))",
        "(lower(left(s,5)))",
        "(trim(s))",
        "(trim@l(s))",
        "(len(trim(upper(s))))",
        "(pos(s,\"a\"))",
        "(pos(s,\"é\"))",
        "(pos(s,right(s,2)))",
        "(pos@z(s,\"a\"))",
        "(pos(s,\"\"))",
        "(substr(s,\" \"))",
        "(substr@l(s,\"ab\"))",
        "(substr@c(s,\"A\"))",
        "(replace(s,\"a\",\"\"))",
        "(replace(s,\"a\",\"é\"))",
        "(left(s,1)==\"a\")",
        "(right(s,1)!=\"é\")",
        "(if(n>0,left(s,2),upper(s)))",
        "(if(n>0,left(s,2),n))",
        "(\"<\"/left(s,3)/n/s)",
        "(like(upper(s),\"*A*Z*\"))",
        "(s.split(\",\"))",
        "((s+s+s+s+s).split(\"a\"))",
        "((s+s+s+s+s).split@b(\",\"))",
        "(like(s+s+s+s,\"*aAb*\"))",
        "(like(lower(s),\"*z*aab*\"))",
        "(s.regex(\"a.*b$\"))",
        "count(s.regex(\"b,$\"))",
        "groups(s;count(n>0),icount(left(s,9)),avg(if(n>1,n)))",
        "(s+\"-\"+left(s,1))",
        "(left(s,0)+\"1\"+n)",
        "(n+\"x\"/s)",
        "(n/\"1\"+s)",
        "(concat(s,\"_\",n))",
        "(s>=\"a\")",
        "(s>=\"A\" && s<\"aAbzZ@[`{\" || n==2)",
        "(s.regex(\"^a.*[bz]$\"))",
        "(s.regex@c(\"^a\"))",
        "(s.regex(\"([ab]+)@(.)\"))",
        "(left(s,9).regex(\"\\\\bb,\"))",
        "regex(\"(.)a(b)?\",s)",
        "(if(n>2,\"é\",if(n>0,\"b\")))",
        "(string(n%2,\"00\"))",
        "(string(elapse@s(datetime(1969,12,31,23,0,0),n*len(s)*700),\"yyyy-MM-dd HH\"))",
        "(string(elapse@s(datetime(1969,12,31,23,0,0),n*len(s)*17),\"EEE h:mm a\"))",
        "(string(datetime(long(n)*len(s)*900001),\"d 's' k Z\"))",
        "(string(datetime(long(n)*len(s)*1500),\"ss\":\"fr\"))",
        "(string(date(2024,1,31)+n*len(s),\"MMM yy\"))",
        "([-3,5,0].contain(if(n!=1,n)))",
        "([0,2,70].contain@b(n*35))",
        "([2,0,1].contain@b(n))",
        "new(~:r).conj([r,r,r]).new(~:r).count(like(r.s,\"*a*\") || pos(r.s,\"b\")>r.n)",
        "group(n).conj((t=~.sum(len(s)),u=t+n,~.new(s,len(s)/t,u-#:rest)))",
        "group(n).conj((t=~.max(s),~.derive(t==s:last)))",
        "(left(s,2)<\"aé\")",
        "(s>\"\uFFFD\")",
        "(like@c(s,\"*aB*z\"))",
        "(replace(s,\"aA\",\"<<<<<>\"))",
        "(replace(s,left(s,1),s))",
        "(s.split@b(\" \"))",
        "groups(n;max(s),min(s),max(right(s,3)))",
        "min(s)"
      })
  void agree(String call) {
    for (String file : FILES) {
      assertAgree("=file(\"" + file + "\").import@tk(s:string,n:int)." + call);
    }
  }
}

package dev.spar.api;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class CheckTest {
  private static final Spar ENGINE = Spar.open();

  private static void finds(String script, String... expected) {
    List<Problem> problems = ENGINE.compile(script).check();
    assertEquals(
        List.of(expected),
        problems.stream()
            .map(p -> p.severity() + " " + p.cell() + " " + p.text().substring(p.start(), p.end()))
            .toList(),
        problems.toString());
  }

  @Test
  void findsWhatWouldFail() {
    finds("=1\n=lenn(\"a\")", "ERROR A2 lenn(\"a\")");
    finds("=[1].selct(~>1)", "ERROR A1 selct(~>1)");
    finds("=[1].sort@9()", "ERROR A1 sort@9()");
    finds("=len(1,2,3)", "ERROR A1 len(1,2,3)");
    finds("=1\t=(2\nbreak", "ERROR B1 (", "ERROR A2 break");
    finds("=len(“a”)", "ERROR A1 “");
    finds("if false\treturn nosuch(1,2)", "ERROR B1 nosuch(1,2)");
  }

  @Test
  void findsCodeThatIsSilentlyText() {
    finds("for 3\n  =A1*2\n  if A1>1", "ERROR A2   ", "ERROR A3   ");
    finds("＝1+2", "ERROR A1 ＝");
    finds(" for whom the bell tolls\t 12");
  }

  @Test
  void onlyWarnsOfWhatDataMayMakeRight() {
    finds("=T(\"a.csv\").(Tags(1))", "WARNING A1 Tags(1)");
    finds("=create(Tags)\n=A1.(Tags(1))\n=A1(1).Tags(1)");
  }

  @Test
  void acceptsNamesThatTheScriptMakes() {
    finds("#given\n=given(1)\n=later(2)\n>later=[1,2]\n=twice(1)\nfunc twice(p)\treturn p(1)");
    finds("//off\t=(\n==if(true,\t  if(true,1,2),\t3)");
  }

  @Test
  void warnsOfACellThatReadsItself() {
    finds("=[1]\n=A2.sum()", "WARNING A2 A2");
    finds("for 3\t=B1+1\n=A2+B1", "WARNING A2 A2");
    finds(">A2=1\n=A2+1");
    finds("=A1+1\nif A1<3\tgoto A1");
  }

  @Test
  void warnsOnceOfAHiddenField() {
    finds(
        "=create(id,amount)\n>amount=5\n=A1.select(amount>1)\n=A1.sum(amount)",
        "WARNING A3 amount");
    finds("=create(id,amount)\n>A1.run(amount=5)\n=A1.sum(amount)");
    finds(">n=5\n=to(3).new(n:n)");
  }

  @Test
  void theReferenceKnowsFormsOptionsAndExamples() {
    Reference reference = ENGINE.reference();
    assertTrue(reference.complete("sel", true).contains("select"));
    assertEquals(List.of(), reference.complete("sel", false));
    assertTrue(reference.options("group").stream().anyMatch(option -> option.letter() == 'o'));
    assertTrue(reference.forms("pad").get(0).examples().get(0).spl().contains("pad"));
    assertEquals("select", reference.nearest("selct"));
  }
}

package dev.spar.parser;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ParserTest {
  @ParameterizedTest
  @CsvSource(
      delimiterString = "→",
      quoteCharacter = '`',
      textBlock =
          """
      12                   → 12
      3000000000           → 3000000000L
      12L                  → 12L
      0xFF                 → 255L
      99999999999999999999 → 1.0E20
      .5+1.                → (0.5 + 1.0)
      1.5e-3               → 0.0015
      2e3-1                → (2000.0 - 1)
      1.5f                 → 1.5
      0xE-1                → (14L - 1)
      [null,true,NaN]      → [null,true,NaN]
      10Num+2e-x           → ((<10Num> + <2e>) - <x>)
      oct.10Num            → <oct>.<10Num>
      t.2024.true          → <t>.<2024>.<true>
      3.(x)                → 3.<>(<x>)
      3.sum()              → 3.<sum>()
      3.5.sum()            → 3.5.<sum>()
      3.@m(x)              → 3.<>@m(<x>)
      "a\\d\\"" "b"        → "ad"b"
      $[ a[1] "]" ]        → "a[1] "]""
      'unit price'*'A1'    → ('unit price' * 'A1')
      [#'a b',#A1,#id]     → [marked<a b>,marked<A1>,marked<id>]
      $B$3                 → <$B$3>
      [~,~~,#,#2,@]        → [MEMBER,RUNNING_VALUE,POSITION,FIELD_NUMBER2,THIS_CELL]
      [?,?1,??]            → [ARGUMENT,ARGUMENT1,CODE_BLOCK]
      2--3                 → (2 -- 3)
      2- -3                → (2 - (-3))
      a*-1                 → (<a> * (-1))
      a=-1                 → (<a> := (-1))
      !!x==--y             → ((!(!<x>)) == (-(-<y>)))
      -a.b                 → (-<a>.<b>)
      [1]|2*2              → (([1] | 2) * 2)
      a||b&&c==d<e+f\\g    → (<a> || (<b> && (<c> == (<d> < (<e> + (<f> \\ <g>))))))
      a=b|=c+1,d           → ((<a> := (<b> |:= (<c> + 1))) , <d>)
      f@1z(a:b,c;;d)       → <f>@1z(<a>:<b>,<c>;_;<d>)
      f((a,b))             → <f>((<a> , <b>))
      max (1)              → <max>(1)
      [1,,3,]              → [1,_,3,_]
      [A1:C2]              → [<A1>:<C2>]
      {a:1}.a              → {<a>:1}.<a>
      x.#2(1)              → <x>.FIELD_NUMBER2 at(1)
      A.#                  → <A>.POSITION
      A.~[1]               → <A>.MEMBER near(1)
      F{-1:}               → <F> near((-1):_)
      A1(1)(2)             → <A1>(1) at(2)
      (f)(1)               → <f> at(1)
      ~(1)                 → MEMBER at(1)
      ()                   → null
      sum(金额（元）)        → <sum>(<金额（元）>)
      x  =1                → (<x> := 1)
      """)
  void readsExpression(String text, String tree) {
    assertThat(TreeText.of(Parser.expression(text, 0))).isEqualTo(tree);
  }

  @Test
  void readsEscapes() {
    assertThat(TreeText.of(Parser.expression("\"\\t\\n\\r\\\\\"", 0))).isEqualTo("\"\t\n\r\\\"");
  }

  @Test
  void blankTextIsOmittedOrNoArguments() {
    assertThat(Parser.expression("= ", 1)).isInstanceOf(Syntax.Omitted.class);
    assertThat(Parser.arguments("for ", 3)).isEqualTo(Cascade.NONE);
  }

  @Test
  void splitsTheArgumentsOfAStatement() {
    assertThat(TreeText.of(Parser.arguments("for cs,2;x:", 3))).isEqualTo("<cs>,2;<x>:_");
  }

  @Test
  void spansAreOffsetsIntoTheTextAndTakeInParentheses() {
    String text = "= (a+b) * x.f@o( 1 ) ";
    var product = (Syntax.Binary) Parser.expression(text, 1);
    assertThat(product.span().in(text)).isEqualTo("(a+b) * x.f@o( 1 )");
    assertThat(product.left().span().in(text)).isEqualTo("(a+b)");
    assertThat(((Syntax.MemberCall) product.right()).name().span().in(text)).isEqualTo("f");
  }

  @ParameterizedTest
  @ValueSource(strings = {"(x)", "[x]", "f(x)", "!x", "a=x", "1+(x)", "x.f", "x.f()", "(x)(1)"})
  void nestsFiveHundredLevelsAndNoMore(String shape) {
    assertThat(Parser.expression(nested(shape, 500), 0).span().start()).isZero();
    for (int levels : new int[] {502, 50_000}) {
      assertThatThrownBy(() -> Parser.arguments(nested(shape, levels), 0))
          .isInstanceOf(SyntaxException.class)
          .hasMessageContaining("deep");
    }
  }

  @Test
  void refusesTheCostliestNestingBeforeTheStackRunsOut() {
    assertThatThrownBy(() -> Parser.expression(nested("1||1&&1==1<1+1*a.f(x)", 5000), 0))
        .isInstanceOf(SyntaxException.class)
        .hasMessageContaining("deep");
  }

  @Test
  void aFlatChainMayBeLongerThanTheNestingLimit() {
    assertThat(Parser.expression("1" + "+1".repeat(1500), 0)).isInstanceOf(Syntax.Binary.class);
    assertThatThrownBy(() -> Parser.expression("1" + "+1".repeat(100_000), 0))
        .hasMessageContaining("deep");
  }

  @Test
  void aListMayBeOfAnyLength() {
    var list = (Syntax.SequenceLiteral) Parser.expression("[1" + ",1".repeat(99_999) + "]", 0);
    assertThat(list.members().sections().get(0).items()).hasSize(100_000);
  }

  @Test
  void lexerAcceptsHalfTypedText() {
    assertThat(Lexer.tokens("=A1.f@x(1.5, \"ab", 1))
        .extracting(token -> token.kind() + " " + token.text())
        .containsExactly(
            "WORD A1", "DOT .", "WORD f@x", "OPEN (", "NUMBER 1.5", "SEPARATOR ,", "UNCLOSED \"ab");
  }

  private static String nested(String shape, int levels) {
    int hole = shape.indexOf('x');
    return shape.substring(0, hole).repeat(levels) + "x" + shape.substring(hole + 1).repeat(levels);
  }
}

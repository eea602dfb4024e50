package dev.spar.parser;

import dev.spar.parser.Token.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the expression or the arguments in a cell's text, whose macros are already expanded.
 *
 * <pre>
 * sequence   = assignment { "," assignment }
 * assignment = binary [ ("=" | "+=" | ...) assignment ]
 * binary     = prefixed { operator prefixed }
 * prefixed   = { "-" | "+" | "!" } primary { suffix }
 * cascade    = section { ";" section },  section = item { "," item },  item = part { ":" part }
 * </pre>
 */
public final class Parser {
  private static final int NOT_BINARY = 0;

  private final String text;
  private final List<Token> tokens;

  /** Stands after the last token and, like a closing bracket, ends whatever is being read. */
  private final Token end;

  private int next;
  private int nesting;

  private Parser(String text, int from) {
    this.text = text;
    this.tokens = Lexer.tokens(text, from);
    this.end = new Token(Kind.CLOSE, new Span(text.length(), text.length()), "");
    LookAlikes.check(tokens);
    Brackets.check(tokens);
  }

  /**
   * The whole text from an offset as one expression; {@link Syntax.Omitted} if it is blank.
   *
   * @throws SyntaxException if it is not an expression
   */
  public static Syntax expression(String text, int from) {
    Parser parser = new Parser(text, from);
    Syntax tree = parser.tokens.isEmpty() ? parser.omitted() : parser.sequence();
    parser.expectEnd();
    Depth.check(tree);
    return tree;
  }

  /**
   * The whole text from an offset as the arguments of a statement.
   *
   * @throws SyntaxException if it is not a list of arguments
   */
  public static Cascade arguments(String text, int from) {
    Parser parser = new Parser(text, from);
    Cascade arguments = parser.cascade();
    parser.expectEnd();
    Depth.check(arguments);
    return arguments;
  }

  private Cascade cascade() {
    if (peek().kind() == Kind.CLOSE) {
      return Cascade.NONE;
    }
    List<Cascade.Section> sections = new ArrayList<>();
    do {
      List<Cascade.Item> items = new ArrayList<>();
      do {
        items.add(item());
      } while (accept(","));
      sections.add(new Cascade.Section(List.copyOf(items)));
    } while (accept(";"));
    return new Cascade(List.copyOf(sections));
  }

  private Cascade.Item item() {
    List<Syntax> parts = new ArrayList<>();
    do {
      Kind kind = peek().kind();
      parts.add(kind == Kind.SEPARATOR || kind == Kind.CLOSE ? omitted() : assignment());
    } while (accept(":"));
    return new Cascade.Item(List.copyOf(parts));
  }

  private Syntax omitted() {
    int at = peek().span().start();
    return new Syntax.Omitted(new Span(at, at));
  }

  private Syntax sequence() {
    Syntax left = assignment();
    while (accept(",")) {
      Syntax right = assignment();
      left = new Syntax.Binary(since(left.span()), ",", left, right);
    }
    return left;
  }

  private Syntax assignment() {
    Syntax target = binary(NOT_BINARY);
    Token operator = peek();
    if (operator.kind() != Kind.OPERATOR || !operator.text().endsWith("=")) {
      return target;
    }
    checkTarget(target, operator);
    descend();
    Syntax value = assignment();
    nesting--;
    String applied = operator.text().substring(0, operator.text().length() - 1);
    return new Syntax.Assignment(since(target.span()), applied, target, value);
  }

  private void checkTarget(Syntax target, Token operator) {
    if (target instanceof Syntax.Literal
        || target instanceof Syntax.Unary
        || target instanceof Syntax.Binary
        || target instanceof Syntax.SequenceLiteral
        || target instanceof Syntax.RecordLiteral) {
      throw mistakes().notAssignable(target, operator);
    }
    boolean mayBeResult =
        target instanceof Syntax.MemberCall
            || (target instanceof Syntax.Call call && Address.parse(call.name().name()) == null);
    if (mayBeResult && nesting == 0) {
      mistakes().checkNoCellStartsAt(next);
    }
  }

  /** Joins operands by the operators that bind more tightly than {@code floor}. */
  private Syntax binary(int floor) {
    Syntax left = prefixed();
    while (precedence(peek()) > floor) {
      Token operator = take();
      Syntax right = binary(precedence(operator));
      left = new Syntax.Binary(since(left.span()), operator.text(), left, right);
    }
    return left;
  }

  private static int precedence(Token token) {
    if (token.kind() != Kind.OPERATOR) {
      return NOT_BINARY;
    }
    return switch (token.text()) {
      case "*", "/", "\\", "%", "&", "|", "^", "**", "//", "\\\\", "%%" -> 6;
      case "+", "-", "++", "--" -> 5;
      case "<", "<=", ">", ">=" -> 4;
      case "==", "!=" -> 3;
      case "&&" -> 2;
      case "||" -> 1;
      default -> NOT_BINARY;
    };
  }

  private Syntax prefixed() {
    Token token = peek();
    boolean doubled = token.is("--") || token.is("++");
    if (!doubled && !token.is("-") && !token.is("+") && !token.is("!")) {
      return suffixed(primary());
    }
    descend();
    Syntax operand = prefixed();
    nesting--;
    Span span = since(token.span());
    String operator = token.text().substring(0, 1);
    if (doubled) {
      operand = new Syntax.Unary(new Span(span.start() + 1, span.end()), operator, operand);
    }
    return new Syntax.Unary(span, operator, operand);
  }

  private Syntax primary() {
    return switch (peek().kind()) {
      case NUMBER -> Atoms.number(take());
      case STRING -> string();
      case QUOTED_NAME -> Atoms.quotedName(take());
      case WORD -> wordOrCall();
      case OPEN -> peek().is("(") ? parenthesized() : collection();
      case OPERATOR, DOT, SEPARATOR, CLOSE, UNCLOSED -> throw mistakes().missingOperand(next);
    };
  }

  private Syntax string() {
    Span first = peek().span();
    StringBuilder joined = new StringBuilder();
    while (peek().kind() == Kind.STRING) {
      joined.append(Quotes.content(take().text()));
    }
    return new Syntax.Literal(since(first), joined.toString());
  }

  private Syntax wordOrCall() {
    Token token = take();
    Syntax atom = Atoms.word(token);
    if (!(atom instanceof Syntax.Word word) || !peek().is("(")) {
      return atom;
    }
    Cascade arguments = bracketed();
    return word.name().startsWith("@")
        ? new Syntax.Call(since(token.span()), word, "", arguments)
        : new Syntax.Call(
            since(token.span()), Atoms.functionName(token), Atoms.options(token), arguments);
  }

  private Syntax parenthesized() {
    Span open = peek().span();
    descend();
    Syntax inner = peek().is(")") ? new Syntax.Literal(open, null) : sequence();
    ascend();
    return inner.accept(new Respan(since(open)));
  }

  private Syntax collection() {
    Token open = peek();
    Cascade content = bracketed();
    return open.is("[")
        ? new Syntax.SequenceLiteral(since(open.span()), content)
        : new Syntax.RecordLiteral(since(open.span()), content);
  }

  private Syntax suffixed(Syntax primary) {
    Syntax operand = primary;
    while (true) {
      if (accept(".")) {
        operand = member(operand);
      } else if (peek().kind() == Kind.OPEN) {
        boolean byPosition = peek().is("(");
        Cascade content = bracketed();
        Span span = since(operand.span());
        operand =
            byPosition
                ? new Syntax.Index(span, operand, content)
                : new Syntax.Relative(span, operand, content);
      } else {
        return operand;
      }
    }
  }

  private Syntax member(Syntax receiver) {
    Token token = peek();
    if (token.is("(")) {
      int at = token.span().start();
      return memberCall(receiver, new Token(Kind.WORD, new Span(at, at), ""));
    }
    if (token.kind() != Kind.WORD && token.kind() != Kind.QUOTED_NAME) {
      throw mistakes().missingMember(next - 1);
    }
    next++;
    Syntax symbol = Atoms.symbol(token);
    if (token.kind() == Kind.WORD && (symbol == null || token.is("@")) && peek().is("(")) {
      return memberCall(receiver, token);
    }
    return new Syntax.Dot(
        since(receiver.span()), receiver, symbol != null ? symbol : Atoms.fieldName(token));
  }

  private Syntax memberCall(Syntax receiver, Token name) {
    Cascade arguments = bracketed();
    return new Syntax.MemberCall(
        since(receiver.span()), receiver, Atoms.functionName(name), Atoms.options(name), arguments);
  }

  private Cascade bracketed() {
    descend();
    Cascade content = cascade();
    ascend();
    return content;
  }

  /** Takes a token that opens a level of nesting. */
  private void descend() {
    Token token = take();
    if (++nesting > Depth.LIMIT) {
      throw Depth.tooDeep(token.span());
    }
  }

  /** Takes a closing bracket, which {@link Brackets} has shown to be of the right shape. */
  private void ascend() {
    if (peek().kind() != Kind.CLOSE) {
      throw mistakes().unexpected(next);
    }
    next++;
    nesting--;
  }

  private void expectEnd() {
    if (next < tokens.size()) {
      throw mistakes().unexpected(next);
    }
  }

  private Token peek() {
    return next < tokens.size() ? tokens.get(next) : end;
  }

  private Token take() {
    return tokens.get(next++);
  }

  private boolean accept(String symbol) {
    boolean found = peek().is(symbol);
    if (found) {
      next++;
    }
    return found;
  }

  /** From the start of {@code first} to the end of the token taken last. */
  private Span since(Span first) {
    return new Span(first.start(), tokens.get(next - 1).span().end());
  }

  private Mistakes mistakes() {
    return new Mistakes(text, tokens);
  }
}

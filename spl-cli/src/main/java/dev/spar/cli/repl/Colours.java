package dev.spar.cli.repl;

import static org.jline.utils.AttributedStyle.DEFAULT;

import dev.spar.parser.Lexer;
import dev.spar.parser.Token;
import org.jline.reader.Highlighter;
import org.jline.reader.LineReader;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/** Colours strings, numbers, functions and cells as they are typed. */
public final class Colours implements Highlighter {
  @Override
  public AttributedString highlight(@Nullable LineReader reader, String line) {
    AttributedStringBuilder coloured = new AttributedStringBuilder().tabs(4);
    int done = 0;
    for (Token token : Lexer.tokens(line, 0)) {
      int start = token.span().start();
      int end = token.span().end();
      coloured.append(line, done, start);
      coloured.styled(style(token, line.startsWith("(", end)), line.substring(start, end));
      done = end;
    }
    return coloured.append(line, done, line.length()).toAttributedString();
  }

  private static AttributedStyle style(Token token, boolean isCalled) {
    return switch (token.kind()) {
      case STRING -> DEFAULT.foreground(AttributedStyle.GREEN);
      case NUMBER -> DEFAULT.foreground(AttributedStyle.MAGENTA);
      case UNCLOSED -> DEFAULT.foreground(AttributedStyle.RED);
      case WORD ->
          token.text().matches("[A-Z]\\d+")
              ? DEFAULT.bold()
              : isCalled ? DEFAULT.foreground(AttributedStyle.CYAN) : DEFAULT;
      case QUOTED_NAME, OPERATOR, DOT, SEPARATOR, OPEN, CLOSE -> DEFAULT;
    };
  }
}

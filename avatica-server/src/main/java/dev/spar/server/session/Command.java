package dev.spar.server.session;

import dev.spar.api.Script;
import dev.spar.api.Spar;
import dev.spar.parser.Grid;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A statement's text, understood: what to run, and how many values that takes. */
sealed interface Command {
  Pattern STATEMENT = Pattern.compile("[=>]|\\$(?![\\[{])|(return|result|end)(\\s|$)");
  Pattern QUERY = Pattern.compile("(?i)[(\\s]*+(select|with|values)\\b");
  Pattern SOURCE = Pattern.compile("\\$\\s*+(?:\\(\\s*+(?!(?i:select|with)\\b)([^()]*+)\\))?");
  Pattern CALL =
      Pattern.compile("(?is)(calls?\\s++)?(?:'([^']++)'|\"([^\"]++)\"|([^\\s(]++))\\s*+(.*)");
  Pattern LEADING_COMMENT = Pattern.compile("(?s)(?:--[^\\n]*+\\s*+|/\\*.*?\\*/\\s*+)*+");

  Pattern PLAIN_ARGUMENT =
      Pattern.compile(
          "|\\?\\d{0,4}|-?\\d++(\\.\\d++)?|true|false|null|\"(?:[^\"\\\\$]++|\\$(?![{\\[]))*+\"");

  int placeholders();

  /**
   * An expression, whose variables the connection keeps; or a whole script, which only sees them.
   */
  record Code(Script script, int placeholders, boolean isExpression, boolean namesArguments)
      implements Command {}

  /** SQL, for which a number is a count of rows. */
  record Sql(Script script, int placeholders) implements Command {}

  /**
   * A script file, by name.
   *
   * @param arguments null if each of them is just a {@code ?}
   * @param slots for each argument that is just a {@code ?}, its place among the values; else -1
   * @param isPlain whether each argument is a bound value or a simple constant, and so runs no code
   */
  record Procedure(
      String name,
      @Nullable Script arguments,
      List<Integer> slots,
      int placeholders,
      boolean isPlain)
      implements Command {}

  /** Any text at all, for the script that runs in place of every statement. */
  record Gateway(String name, String text, int placeholders) implements Command {}

  static Command parse(String written, Spar engine) {
    String gateway = engine.setting("spl.gateway").orElse("");
    if (!gateway.isEmpty()) {
      return new Gateway(gateway, written, Scanning.placeholders(Scanning.bareSql(written)));
    }
    String text = written.strip();
    if (text.startsWith("{") && text.endsWith("}")) {
      text = text.substring(1, text.length() - 1).strip();
    }
    Matcher comments = LEADING_COMMENT.matcher(text);
    text = comments.lookingAt() ? text.substring(comments.end()) : text;
    if (text.startsWith("=") || text.startsWith(">")) {
      return code(text, engine);
    } else if (text.startsWith("$") || QUERY.matcher(text).lookingAt()) {
      return sql(text, engine);
    }
    Matcher call =
        CALL.matcher(text.endsWith(";") ? text.substring(0, text.length() - 1).strip() : text);
    if (!call.matches() || text.startsWith("?")) {
      throw new Failure(
          "SYNTAX", "a statement is =expression, >expression, call script(...), or SQL");
    }
    String name = call.group(call.group(2) != null ? 2 : call.group(3) != null ? 3 : 4);
    return procedure(name, call.group(5), engine);
  }

  private static Command code(String text, Spar engine) {
    String body = text.substring(1);
    boolean isScript =
        body.contains("\n") || body.contains("\t") || STATEMENT.matcher(body).lookingAt();
    Script script = engine.compile(isScript && text.startsWith("=") ? body : text);
    return new Code(script, script.placeholders(), !isScript, text.contains("arg"));
  }

  private static Command sql(String text, Spar engine) {
    Matcher prefix = SOURCE.matcher(text);
    boolean marked = prefix.lookingAt();
    String sql = marked ? text.substring(prefix.end()) : text;
    String source =
        !marked
            ? ""
            : prefix.group(1) != null ? prefix.group(1).strip() : engine.autoConnected().orElse("");
    String[] parts = Scanning.bareSql(sql).split(";", 2);
    boolean hasArguments = marked && parts.length > 1 && !parts[1].isBlank();
    int count = Scanning.placeholders(parts[hasArguments ? 1 : 0]);
    if (source.isEmpty() && !hasArguments) {
      return new Sql(engine.sql(sql), count);
    }
    String bound =
        IntStream.rangeClosed(1, count)
            .mapToObj(number -> "?" + number)
            .collect(Collectors.joining(","));
    String arguments = hasArguments ? "" : parts.length > 1 ? bound : "\n;" + bound;
    return new Sql(cell("$(" + source + ")" + sql + arguments, engine), count);
  }

  private static Command procedure(String name, String written, Spar engine) {
    boolean bracketed =
        written.startsWith("(") && Scanning.find(written, 1, ')') == written.length() - 1;
    List<String> arguments =
        Scanning.arguments(bracketed ? written.substring(1, written.length() - 1) : written);
    if (arguments.stream().allMatch("?"::equals)) {
      return new Procedure(
          name,
          null,
          IntStream.range(0, arguments.size()).boxed().toList(),
          arguments.size(),
          true);
    }
    List<Integer> slots = new ArrayList<>();
    int used = 0;
    for (String argument : arguments) {
      slots.add(argument.equals("?") ? used : -1);
      used += Scanning.placeholders(Scanning.bareSql(argument).replaceAll("\\?\\d", ""));
    }
    Script all =
        cell(
            arguments.stream()
                .map(text -> text.isEmpty() ? "null" : text)
                .collect(Collectors.joining(",", "return ", "")),
            engine);
    return new Procedure(
        name,
        all,
        slots,
        all.placeholders(),
        arguments.stream().allMatch(PLAIN_ARGUMENT.asMatchPredicate()));
  }

  private static Script cell(String text, Spar engine) {
    return engine.compileGrid("", Grid.of(List.of(), List.of(List.of(text))));
  }
}

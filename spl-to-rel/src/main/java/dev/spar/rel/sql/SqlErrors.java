package dev.spar.rel.sql;

import dev.spar.core.error.ErrorCode;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.rel.schema.TableType;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.runtime.CalciteContextException;
import org.apache.calcite.runtime.CalciteException;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParserPos;

/** Calcite's complaints, put as Spar's own errors are. */
public final class SqlErrors {
  private static final Pattern UNKNOWN_COLUMN = Pattern.compile("Column '(.*?)' not found");
  private static final Pattern UNKNOWN_FUNCTION =
      Pattern.compile("No match found for function signature (.*)");

  private SqlErrors() {}

  static SplException syntax(SqlParseException failure, BoundSql query) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof StackOverflowError) {
        return SplException.from(cause);
      }
    }
    SqlParserPos at = failure.getPos() == null ? SqlParserPos.ZERO : failure.getPos();
    String message = firstLine(failure);
    boolean atEnd = message.startsWith("Encountered \"<EOF>\"");
    Location place =
        query.locate(at.getLineNum(), at.getColumnNum(), at.getEndLineNum(), at.getEndColumnNum());
    String reason =
        atEnd || place.excerpt().isEmpty()
            ? "the query ends too early"
            : message.startsWith("Encountered")
                    || message.startsWith("Lexical")
                    || message.startsWith("Incorrect syntax")
                ? "the query cannot be understood at " + place.excerpt()
                : plain(message);
    SplException error = new SplException(ErrorCode.SYNTAX, reason).at(place);
    return message.contains("keyword") || place.excerpt().matches("\\p{Alpha}+")
        ? error.hint("If a keyword is meant as a name, put it in double quotes.")
        : error;
  }

  static SplException invalid(
      CalciteContextException failure, BoundSql query, Collection<TableType> tables) {
    String message = firstLine(failure.getCause() == null ? failure : failure.getCause());
    Location place =
        query.locate(
            failure.getPosLine(),
            failure.getPosColumn(),
            failure.getEndPosLine(),
            failure.getEndPosColumn());
    Matcher column = UNKNOWN_COLUMN.matcher(message);
    Matcher function = UNKNOWN_FUNCTION.matcher(message);
    if (column.lookingAt()) {
      List<String> known =
          tables.stream().flatMap(table -> table.names().stream()).distinct().toList();
      SplException error =
          known.isEmpty() || known.contains(column.group(1))
              ? new SplException(ErrorCode.UNKNOWN_FIELD, plain(message))
              : SplException.unknownField(column.group(1), known);
      return (place.excerpt().startsWith("\"")
              ? error.hint("In SQL, a string goes in single quotes.")
              : error)
          .at(place);
    } else if (function.lookingAt()) {
      return new SplException(
              ErrorCode.UNKNOWN_FUNCTION, "SQL has no function " + plain(function.group(1)))
          .at(place);
    }
    ErrorCode code =
        message.contains("not found")
            ? ErrorCode.UNKNOWN_NAME
            : message.toLowerCase(Locale.ROOT).contains("type")
                ? ErrorCode.TYPE_MISMATCH
                : ErrorCode.SYNTAX;
    SplException error = new SplException(code, plain(message)).at(place);
    return message.matches("Cannot apply '[-+]' .*<(DATE|TIMESTAMP).*")
        ? error.hint(
            "Add an interval to a timestamp, as in t + interval '1 day', and write a date as date '2024-03-05'.")
        : message.matches("Cannot apply '(SUM|AVG)' .*<INTERVAL.*")
            ? error.hint("Take its seconds first, with extract(epoch from b - a).")
            : error;
  }

  /** For a query that is valid, but that Calcite fails to convert or compile. */
  public static SplException unsupported(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SplException || cause instanceof VirtualMachineError) {
        return SplException.from(cause);
      } else if (cause instanceof CalciteException && cause.getCause() == null) {
        return SplException.badArgument(plain(firstLine(cause)));
      }
    }
    return new SplException(
            ErrorCode.UNSUPPORTED, "this query uses SQL in a way that is not supported", failure)
        .hint("Try it in smaller steps, each of which reads the one before as {A1}.");
  }

  /** For a failure inside code that Calcite generated. */
  public static SplException failed(String what, Throwable failure) {
    Throwable cause = failure;
    while (!(cause instanceof SplException) && cause.getCause() != null) {
      cause = cause.getCause();
    }
    if (cause instanceof SplException || cause instanceof VirtualMachineError) {
      return SplException.from(cause);
    }
    String why =
        cause instanceof CalciteException || cause instanceof ArithmeticException
            ? ": " + plain(firstLine(cause))
            : "";
    return new SplException(ErrorCode.BAD_ARGUMENT, "cannot compute " + what + why, failure);
  }

  private static String firstLine(Throwable failure) {
    return String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
  }

  private static String plain(String message) {
    String text =
        message
            .replaceAll(
                "\\.? Supported form\\(s\\).*| CHARACTER SET \"[^\"]*\"| NOT NULL|^\\S+Exception: ",
                "")
            .replaceAll("<([A-Z][A-Z_ (),\\d]*)>", "$1");
    return text.length() > 1 && Character.isLowerCase(text.charAt(1))
        ? Character.toLowerCase(text.charAt(0)) + text.substring(1)
        : text;
  }
}

package dev.spar.rel.sql;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.Location;
import dev.spar.core.error.SplException;
import dev.spar.core.expr.Context;
import dev.spar.core.value.Values;
import dev.spar.rel.algebra.SqlTypes;
import dev.spar.rel.sql.SqlToken.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.calcite.sql.type.SqlTypeName;
import org.jspecify.annotations.Nullable;

/**
 * The text that Calcite parses for one set of arguments, with the way back to what the user wrote.
 * A parameter stays a parameter and gets its value's type; a sequence becomes a table to select
 * from.
 */
public final class BoundSql {
  private final SqlText written;
  private final StringBuilder sql = new StringBuilder();
  private final TreeMap<Integer, SqlToken> origins = new TreeMap<>();
  private final List<Object> values = new ArrayList<>();
  private final Map<String, Seq> lists = new HashMap<>();
  private final Map<String, List<LibraryForm>> library = new HashMap<>();

  public BoundSql(SqlText written, List<@Nullable Object> arguments, Context context) {
    this.written = written;
    for (String name : written.calls()) {
      List<LibraryForm> forms = LibraryForm.find(name, "", context);
      forms =
          forms.isEmpty() ? LibraryForm.find(name.toLowerCase(Locale.ROOT), "", context) : forms;
      if (!forms.isEmpty()) {
        library.put(name, forms);
      }
    }
    if (arguments.size() < written.parameterCount()) {
      throw SplException.badArgument(
          "the query needs a value for each ?: it has %d, and got %d"
              .formatted(written.parameterCount(), arguments.size()));
    }
    SqlToken last = written.tokens().get(0);
    for (SqlToken token : written.tokens()) {
      sql.append(
          token.start() >= 0
                  && token.start() == last.end()
                  && token.kind() != Kind.PARAMETER
                  && last.kind() != Kind.PARAMETER
              ? ""
              : " ");
      if (token.start() >= 0) {
        origins.put(sql.length(), token);
      }
      sql.append(
          token.kind() == Kind.PARAMETER
              ? parameter(
                  token, last, arguments.get(Integer.parseInt(token.text().substring(1)) - 1))
              : token.text());
      last = token;
    }
  }

  private String parameter(SqlToken token, SqlToken last, @Nullable Object value) {
    if (value == null) {
      return "NULL";
    } else if (value instanceof Seq members) {
      lists.put(token.text(), members);
      return "SELECT * FROM " + SqlToken.quote(token.text());
    }
    SqlTypeName type = SqlTypes.nameOf(Type.of(value).bit());
    if (type == SqlTypeName.ANY) {
      throw SplException.typeMismatch("a parameter cannot be " + Values.describe(value))
          .at(written.location().narrowedTo(token.start(), token.end()));
    }
    values.add(value);
    return last.is("limit", "offset", "first", "next")
        ? "?"
        : "CAST(? AS " + SqlTypes.spelling(type) + ")";
  }

  public String sql() {
    return sql.toString();
  }

  /** The values of the parameters that Calcite sees, in order. */
  public List<Object> values() {
    return values;
  }

  /** The sequences among the arguments, by their names as tables. */
  public Map<String, Seq> lists() {
    return lists;
  }

  /** The functions of SPL that it calls, by their names in the query. */
  public Map<String, List<LibraryForm>> library() {
    return library;
  }

  /** What the user wrote for a stretch of {@link #sql}, given by lines and columns from 1. */
  Location locate(int line, int column, int endLine, int endColumn) {
    if (line < 1 || endLine < 1) {
      return written.location();
    }
    int start = originAt(line, column).start();
    return written
        .location()
        .narrowedTo(start, Math.max(start, originAt(endLine, endColumn).end()));
  }

  private SqlToken originAt(int line, int column) {
    int offset = 0;
    Matcher breaks = Pattern.compile("\r\n?|\n").matcher(sql);
    for (int i = 1; i < line && breaks.find(); i++) {
      offset = breaks.end();
    }
    return Objects.requireNonNull(origins.floorEntry(offset + Math.max(0, column - 1))).getValue();
  }
}

package dev.spar.adapters.jdbc;

import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQL, and the values for its {@code ?}. */
public record Command(String sql, List<@Nullable Object> values) {
  private static final Pattern LIST_OPENING = Pattern.compile("(?i)\\b(not\\s+)?in\\s*\\(\\s*\\z");

  /** Gives each sequence among the arguments a {@code ?} for each of its members. */
  static Command of(String sql, List<@Nullable Object> arguments, Product product) {
    boolean missingIsNull = product == Product.SQLITE && !sql.matches("(?s).*\\?\\d.*");
    if (!missingIsNull && arguments.stream().noneMatch(Seq.class::isInstance)) {
      return new Command(sql, arguments);
    }
    int[] places = new SqlText(sql).placeholders();
    if (places.length > arguments.size()) {
      throw SplException.badArgument(
          "the SQL has " + places.length + " ? but there are " + arguments.size() + " values");
    }
    StringBuilder text = new StringBuilder();
    List<@Nullable Object> values = new ArrayList<>();
    int copied = 0;
    for (int i = 0; i < arguments.size(); i++) {
      if (i < places.length && arguments.get(i) instanceof Seq members) {
        text.append(sql, copied, places[i]);
        copied = places[i] + 1;
        members.forEach(values::add);
        text.append(String.join(",", Collections.nCopies(members.size(), "?")));
        if (members.isEmpty() && product != Product.H2 && product != Product.SQLITE) {
          writeEmptyList(text, product);
        }
      } else {
        values.add(arguments.get(i));
      }
    }
    return new Command(text.append(sql, copied, sql.length()).toString(), values);
  }

  /** Standard SQL has no {@code in ()}, and {@code not in (null)} would hold for no row. */
  private static void writeEmptyList(StringBuilder text, Product product) {
    Matcher opening = LIST_OPENING.matcher(text);
    if (product != Product.POSTGRESQL || !opening.find()) {
      throw SplException.badArgument("this database cannot take an empty sequence for that ?");
    }
    String array = opening.group(1) == null ? "= any('{}'" : "<> all('{}'";
    text.replace(opening.start(), text.length(), array);
  }

  void bind(PreparedStatement statement, Product product) throws SQLException {
    for (int i = 0; i < values.size(); i++) {
      bind(statement, i + 1, values.get(i), product);
    }
  }

  static void bind(PreparedStatement statement, int place, @Nullable Object value, Product product)
      throws SQLException {
    Type type = Type.of(value);
    if (value == null) {
      statement.setNull(place, Types.NULL);
    } else if (!type.isScalar() && type != Type.BLOB) {
      throw SplException.typeMismatch(type.description() + " cannot be sent to a database");
    } else if (type.isTemporal() && product == Product.SQLITE) {
      statement.setString(place, sqliteText(value));
    } else {
      statement.setObject(place, value);
    }
  }

  /** SQLite has no types for dates and times; its functions read and write this text. */
  private static String sqliteText(Object temporal) {
    if (temporal instanceof LocalDateTime moment) {
      return moment.toLocalDate() + " " + sqliteText(moment.toLocalTime());
    }
    boolean lacksSeconds = temporal instanceof LocalTime && temporal.toString().length() == 5;
    return temporal + (lacksSeconds ? ":00" : "");
  }

  /** Without the values, which may be private. */
  @Override
  public String toString() {
    return sql.strip().replaceAll("\\s+", " ");
  }
}

package dev.spar.adapters.jdbc;

import dev.spar.adapters.jdbc.NativeSql.Placeholder;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Type;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** Sequences as PostgreSQL's array literals, which it reads as whatever type it needs. */
final class PostgresArrays {
  private static final List<Map.Entry<Type, String>> WIDEST_FIRST =
      List.of(
          Map.entry(Type.FLOAT, "float8"),
          Map.entry(Type.DECIMAL, "numeric"),
          Map.entry(Type.LONG, "int8"),
          Map.entry(Type.INT, "int4"),
          Map.entry(Type.INSTANT, "timestamptz"),
          Map.entry(Type.DATETIME, "timestamp"),
          Map.entry(Type.DATE, "date"),
          Map.entry(Type.TIME, "time"),
          Map.entry(Type.BOOL, "bool"),
          Map.entry(Type.BLOB, "bytea"));

  private PostgresArrays() {}

  static String literal(Seq members) {
    StringJoiner text = new StringJoiner(",", "{", "}");
    members.forEach(member -> text.add(element(member)));
    return text.toString();
  }

  private static String element(@Nullable Object member) {
    if (member == null) {
      return "NULL";
    } else if (member instanceof Seq inner) {
      return literal(inner);
    }
    return '"' + text(member).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }

  private static String text(Object value) {
    Type type = Type.of(value);
    if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (type == Type.TIME) {
      return TemporalText.of(value);
    } else if (type.isTemporal()) {
      // Java spells years before 1 and after 9999 with a sign, and PostgreSQL with an era.
      String spelled = TemporalText.of(value);
      int monthAt = spelled.indexOf('-', 1);
      int year = Integer.parseInt(spelled.substring(0, monthAt));
      return String.format(
          Locale.ROOT,
          "%04d%s%s",
          year > 0 ? year : 1 - year,
          spelled.substring(monthAt),
          year > 0 ? "" : " BC");
    } else if (!type.isScalar()) {
      throw Parameters.cannotSend(type);
    }
    return value.toString();
  }

  /** A {@code ?} with the members' own type, so that 1.5 may be sought among integers. */
  static String marker(Seq members, Placeholder place) {
    boolean isSought = place.isAloneIn("in", "any", "all", "some");
    if (!isSought && !place.isMemberOf("unnest")) {
      return "?";
    }
    Set<Type> types = EnumSet.noneOf(Type.class);
    members.forEach(member -> types.add(Type.of(member)));
    return WIDEST_FIRST.stream()
        .filter(named -> types.contains(named.getKey()) && !types.contains(Type.STRING))
        .map(named -> "?::" + named.getValue() + "[]")
        .findFirst()
        .orElse(isSought ? "?" : "?::text[]");
  }
}

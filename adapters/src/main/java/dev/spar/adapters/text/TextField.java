package dev.spar.adapters.text;

import dev.spar.core.data.Type;
import dev.spar.core.error.SplException;
import dev.spar.core.loop.FieldName;
import dev.spar.core.value.DatePattern;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * A field that a script lists, written {@code name:type:pattern}.
 *
 * @param type null if the column's values decide
 */
public record TextField(FieldName name, @Nullable Type type, @Nullable DatePattern pattern) {
  private static final List<String> TYPE_NAMES =
      List.of("int", "long", "float", "decimal", "string", "bool", "date", "time", "datetime");

  public static TextField of(FieldName name, @Nullable String type, @Nullable String pattern) {
    if (type != null && !TYPE_NAMES.contains(type)) {
      throw SplException.badArgument("there is no type named " + type)
          .suggesting(type, TYPE_NAMES)
          .hint("The types are " + String.join(", ", TYPE_NAMES) + ".");
    }
    Type declared = type == null ? null : Type.valueOf(type.toUpperCase(Locale.ROOT));
    if (pattern != null && (declared == null || !declared.isTemporal())) {
      throw SplException.badArgument("only a date, time or datetime takes a pattern: " + name);
    }
    return new TextField(name, declared, pattern == null ? null : DatePattern.of(pattern));
  }
}

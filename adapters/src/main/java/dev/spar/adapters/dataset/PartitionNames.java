package dev.spar.adapters.dataset;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.spar.core.value.Texts;
import java.net.URLDecoder;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Values in the names of {@code key=value} folders, spelled as Hive, Spark and DuckDB do. */
final class PartitionNames {
  private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
  private static final String DUCKDB_NULL = "NULL";
  private static final String ESCAPED = "\"#%'*/:=?\\{}[]^<>|\u007F";
  private static final Pattern BARE_PERCENT = Pattern.compile("%(?!\\p{XDigit}{2})");

  private PartitionNames() {}

  /** The keys and values in the folders of a file's name. The innermost of equal keys counts. */
  static Map<String, @Nullable String> in(String fileName) {
    Map<String, @Nullable String> values = new LinkedHashMap<>();
    String[] names = fileName.split("/");
    for (int i = 0; i < names.length - 1; i++) {
      int mark = names[i].indexOf('=');
      if (mark > 0) {
        String value = names[i].substring(mark + 1);
        values.put(decode(names[i].substring(0, mark)), isNull(value) ? null : decode(value));
      }
    }
    return values;
  }

  private static boolean isNull(String text) {
    return text.equals(NULL) || text.equals(DUCKDB_NULL);
  }

  static String decode(String text) {
    return text.indexOf('%') < 0
        ? text
        : URLDecoder.decode(
            BARE_PERCENT.matcher(text).replaceAll("%25").replace("+", "%2B"), UTF_8);
  }

  /** What follows the equals sign. */
  static String spelling(@Nullable Object value) {
    if (value == null) {
      return NULL;
    }
    String text = Texts.inFile(value);
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char next = text.charAt(i);
      boolean droppedByWindows = i == text.length() - 1 && (next == '.' || next == ' ');
      if (next < ' '
          || ESCAPED.indexOf(next) >= 0
          || droppedByWindows
          || (i == 0 && isNull(text))) {
        name.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) next));
      } else {
        name.append(next);
      }
    }
    return name.toString();
  }
}

package dev.spar.core.job;

import dev.spar.core.error.SplException;
import dev.spar.core.tuning.Thresholds;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The {@code spl.*} settings of a job. */
public final class Settings {
  /** Which chains go through the planner and the columnar paths. */
  public enum Planning {
    AUTO,
    ALWAYS,
    NEVER
  }

  private final Map<String, String> values;
  private final Path home;
  private final int threads;
  private final long memory;
  private final Planning planning;
  private final int batchRows;
  private final boolean explaining;
  private final @Nullable ZoneId zone;

  /** The names include their {@code spl.} prefix. */
  public Settings(Map<String, String> values) {
    this.values = Map.copyOf(values);
    home = Path.of(values.getOrDefault("spl.home", "")).toAbsolutePath().normalize();
    threads = (int) Math.min(1024, size("spl.threads", Thresholds.THREADS));
    memory = size("spl.memory", Thresholds.MEMORY_BYTES);
    batchRows = (int) Math.min(1 << 20, size("spl.batchRows", Thresholds.BATCH_ROWS));
    explaining = values.containsKey("spl.explain");
    zone = zoneNamed(values.get("spl.timeZone"));
    planning =
        switch (values.getOrDefault("spl.planner", "auto").toLowerCase(Locale.ROOT)) {
          case "auto" -> Planning.AUTO;
          case "always" -> Planning.ALWAYS;
          case "never" -> Planning.NEVER;
          default -> throw invalid("spl.planner", "auto, always or never");
        };
  }

  private @Nullable ZoneId zoneNamed(@Nullable String name) {
    try {
      return name == null ? null : ZoneId.of(name.strip());
    } catch (DateTimeException e) {
      throw invalid("spl.timeZone", "a time zone, such as Europe/Berlin, UTC or +08:00");
    }
  }

  public @Nullable String get(String name) {
    return values.get(name);
  }

  public Map<String, String> all() {
    return values;
  }

  /** A positive whole number, which may end in k, m or g. */
  public long size(String name, long otherwise) {
    String text = values.get(name);
    if (text == null) {
      return otherwise;
    }
    text = text.strip().toLowerCase(Locale.ROOT);
    text = text.endsWith("b") ? text.substring(0, text.length() - 1) : text;
    int unit = text.isEmpty() ? 0 : "kmg".indexOf(text.charAt(text.length() - 1)) + 1;
    try {
      long number = Long.parseLong(text.substring(0, text.length() - Math.min(unit, 1)));
      if (number > 0) {
        return Math.multiplyExact(number, 1L << (10 * unit));
      }
    } catch (NumberFormatException | ArithmeticException e) {
      // Reported below, like a number that is not positive.
    }
    throw invalid(name, "a positive whole number, such as 4 or 512m");
  }

  public Path home() {
    return home;
  }

  public int threads() {
    return threads;
  }

  /** The bytes that operators may hold before they spill. */
  public long memory() {
    return memory;
  }

  public Planning planning() {
    return planning;
  }

  /** Whether the script runs only to show its plans. */
  public boolean isExplaining() {
    return explaining;
  }

  public int batchRows() {
    return batchRows;
  }

  /** The machine's zone is looked up only when asked for, since that loads the zone database. */
  public ZoneId zone() {
    return zone != null ? zone : ZoneId.systemDefault();
  }

  private SplException invalid(String name, String expected) {
    return SplException.badArgument(name + " must be " + expected + ", not " + values.get(name));
  }
}

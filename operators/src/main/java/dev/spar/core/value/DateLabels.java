package dev.spar.core.value;

import dev.spar.core.data.Moment;
import dev.spar.core.tuning.Thresholds;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * The texts that one run of a kernel makes with a fixed {@link DatePattern}. A pattern that stops
 * at the day or the hour gives the same text again and again, so recent ones are kept.
 */
@MadeFromText
public final class DateLabels {
  /** A run that has made so many texts is worth as many slots. */
  private static final int SLOTS = Thresholds.KEPT_DATE_LABELS;

  private final String text;
  private @Nullable DatePattern pattern;
  private long[] periods = new long[1];
  private @Nullable String[] labels = new String[1];
  private int made;

  private DateLabels(String text) {
    this.text = text;
  }

  public static DateLabels of(String text) {
    return new DateLabels(text);
  }

  /** As {@link DatePattern#format(Object, ZoneId)}. */
  public String format(Moment moment, @Nullable String language, ZoneId zone) {
    DatePattern known = pattern;
    if (known == null || language != null) {
      known = DatePattern.of(text, language);
    }
    if (language != null || known.isZoned()) {
      return known.format(moment.boxed(), zone);
    }
    pattern = known;
    long period = Math.floorDiv(moment.micros(), known.finestUnit());
    String label = labels[slotOf(period)];
    if (label == null || periods[slotOf(period)] != period) {
      label = known.format(moment.boxed(), zone);
      if (++made == SLOTS) {
        periods = new long[SLOTS];
        labels = new String[SLOTS];
      }
      periods[slotOf(period)] = period;
      labels[slotOf(period)] = label;
    }
    return label;
  }

  private int slotOf(long period) {
    return (int) period & (labels.length - 1);
  }
}

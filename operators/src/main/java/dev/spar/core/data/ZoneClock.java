package dev.spar.core.data;

import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Converts between instants and the wall clock of a zone, in microseconds, for many values. */
public final class ZoneClock {
  private static final Map<ZoneId, ZoneClock> CLOCKS = new ConcurrentHashMap<>();

  /** Offsets are remembered for spans of nearly 13 days, from 1970 to 2112. */
  private static final int SPAN_BITS = 40;

  private static final int SPANS = 4096;

  /** Added to a remembered offset, so that it is positive. */
  private static final int BIAS = 100_000;

  private static final int CHANGING = -1;

  private final ZoneId zone;
  private final ZoneRules rules;
  private final boolean fixed;
  private final long fixedOffset;

  /** Seconds plus the bias, or 0 if not yet known. Threads that race write equal values. */
  private final int[] offsets;

  private ZoneClock(ZoneId zone) {
    this.zone = zone;
    rules = zone.getRules();
    fixed = rules.isFixedOffset();
    fixedOffset = secondsAt(0) * Temporals.SECOND;
    offsets = new int[fixed ? 0 : SPANS];
  }

  public static ZoneClock of(ZoneId zone) {
    return CLOCKS.computeIfAbsent(zone, ZoneClock::new);
  }

  public long wallClock(long instant) {
    if (fixed) {
      return instant + fixedOffset;
    }
    int known = offsetAround(instant);
    return instant + (known == CHANGING ? secondsAt(instant) : known - BIAS) * Temporals.SECOND;
  }

  /**
   * A time that the clocks show twice is the earlier; one that they skip is moved on by the gap.
   */
  public long instant(long wallClock) {
    if (fixed) {
      return wallClock - fixedOffset;
    }
    int known = offsetAround(wallClock - Temporals.DAY);
    return known != CHANGING && known == offsetAround(wallClock + Temporals.DAY)
        ? wallClock - (known - BIAS) * Temporals.SECOND
        : Instants.micros(Temporals.datetime(wallClock).atZone(zone));
  }

  /**
   * Likewise, but with the offset of another instant where it can be, as {@link Temporals#like} has
   * it.
   */
  public long instantLike(long model, long wallClock) {
    long instant = wallClock - (wallClock(model) - model);
    return wallClock(instant) == wallClock ? instant : instant(wallClock);
  }

  private int offsetAround(long instant) {
    long span = instant >> SPAN_BITS;
    return span < 0 || span >= SPANS ? CHANGING : offsetOf((int) span);
  }

  private int offsetOf(int span) {
    int known = offsets[span];
    if (known == 0) {
      long start = (long) span << SPAN_BITS;
      ZoneOffsetTransition next = rules.nextTransition(Instants.unzoned(start));
      boolean changes = next != null && Instants.micros(next.getInstant()) >> SPAN_BITS == span;
      known = changes ? CHANGING : secondsAt(start) + BIAS;
      offsets[span] = known;
    }
    return known;
  }

  private int secondsAt(long instant) {
    return rules.getOffset(Instants.unzoned(instant)).getTotalSeconds();
  }
}

package dev.spar.core.data;

import java.time.ZoneId;
import java.time.zone.ZoneOffsetTransition;
import java.time.zone.ZoneRules;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Converts between instants and the wall clock of a zone, in microseconds, for many values. */
public final class ZoneClock {
  private static final Map<ZoneId, ZoneClock> CLOCKS = new ConcurrentHashMap<>();

  /** Offsets are remembered for spans of nearly 13 days, from 1970 to 2112. */
  private static final int SPAN_BITS = 40;

  private static final int SPANS = 4096;

  /**
   * The offset of a span before and after its first change, and the instant from which it may have
   * had a second.
   */
  private record Span(long before, long change, long after, long end) {}

  private final ZoneId zone;
  private final ZoneRules rules;
  private final boolean fixed;
  private final long fixedOffset;

  /** Null where not yet known. Threads that race write equal values. */
  private final @Nullable Span[] spans;

  private ZoneClock(ZoneId zone) {
    this.zone = zone;
    rules = zone.getRules();
    fixed = rules.isFixedOffset();
    fixedOffset = lookUp(0);
    spans = new Span[fixed ? 0 : SPANS];
  }

  public static ZoneClock of(ZoneId zone) {
    ZoneClock known = CLOCKS.get(zone);
    return known != null ? known : CLOCKS.computeIfAbsent(zone, ZoneClock::new);
  }

  ZoneId zone() {
    return zone;
  }

  public long wallClock(long instant) {
    return instant + offsetAt(instant);
  }

  /**
   * A time that the clocks show twice is the earlier; one that they skip is moved on by the gap.
   */
  public long instant(long wallClock) {
    long before = offsetAt(wallClock - Temporals.DAY);
    long after = offsetAt(wallClock + Temporals.DAY);
    boolean changed =
        before != after
            && offsetAt(wallClock - before) != before
            && offsetAt(wallClock - after) == after;
    return wallClock - (changed ? after : before);
  }

  /**
   * Likewise, but with the offset of another instant where it can be, as {@link Temporals#like} has
   * it.
   */
  public long instantLike(long model, long wallClock) {
    long instant = wallClock - offsetAt(model);
    return wallClock(instant) == wallClock ? instant : instant(wallClock);
  }

  private long offsetAt(long instant) {
    if (fixed) {
      return fixedOffset;
    }
    long index = instant >> SPAN_BITS;
    if (index < 0 || index >= SPANS) {
      return lookUp(instant);
    }
    Span span = spans[(int) index];
    span = span != null ? span : remember((int) index);
    return instant < span.change ? span.before : instant < span.end ? span.after : lookUp(instant);
  }

  private Span remember(int index) {
    long start = (long) index << SPAN_BITS;
    long change = nextChange(start);
    Span span =
        change == Long.MAX_VALUE
            ? new Span(lookUp(start), change, 0, change)
            : new Span(lookUp(start), change, lookUp(change), nextChange(change));
    spans[index] = span;
    return span;
  }

  private long nextChange(long instant) {
    ZoneOffsetTransition next = rules.nextTransition(Instants.unzoned(instant));
    return next == null ? Long.MAX_VALUE : Instants.micros(next.getInstant());
  }

  private long lookUp(long instant) {
    return rules.getOffset(Instants.unzoned(instant)).getTotalSeconds() * Temporals.SECOND;
  }
}

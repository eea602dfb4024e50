package dev.spar.adapters.binary;

import dev.spar.core.data.Temporals;
import java.time.Instant;
import java.time.ZoneId;
import java.time.zone.ZoneRules;

/** Converts between instants and the wall-clock milliseconds that Spar's values are. */
public final class LocalZone {
  private final ZoneId zone = ZoneId.systemDefault();
  private final ZoneRules rules = zone.getRules();
  private final boolean fixed = rules.isFixedOffset();
  private final long fixedMillis = rules.getOffset(Instant.EPOCH).getTotalSeconds() * 1000L;

  public long wallClock(long instant) {
    return fixed
        ? instant + fixedMillis
        : instant + rules.getOffset(Instant.ofEpochMilli(instant)).getTotalSeconds() * 1000L;
  }

  public long instant(long wallClock) {
    return fixed
        ? wallClock - fixedMillis
        : Temporals.datetime(wallClock).atZone(zone).toInstant().toEpochMilli();
  }
}

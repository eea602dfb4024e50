package dev.spar.adapters.binary;

import dev.spar.core.data.Temporals;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.zone.ZoneRules;

/** Converts between instants and the wall-clock times, both in microseconds. */
public final class LocalZone {
  private final ZoneId zone = ZoneId.systemDefault();
  private final ZoneRules rules = zone.getRules();
  private final boolean fixed = rules.isFixedOffset();
  private final long fixedOffset =
      rules.getOffset(Instant.EPOCH).getTotalSeconds() * Temporals.SECOND;

  public long wallClock(long instant) {
    return fixed
        ? instant + fixedOffset
        : instant
            + rules.getOffset(Instant.ofEpochMilli(Temporals.toMillis(instant))).getTotalSeconds()
                * Temporals.SECOND;
  }

  public long instant(long wallClock) {
    return fixed
        ? wallClock - fixedOffset
        : Temporals.micros(
            LocalDateTime.ofInstant(
                Temporals.datetime(wallClock).atZone(zone).toInstant(), ZoneOffset.UTC));
  }
}

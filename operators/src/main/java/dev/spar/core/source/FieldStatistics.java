package dev.spar.core.source;

import dev.spar.core.data.Type;
import org.jspecify.annotations.Nullable;

/**
 * What is known of the values of one field.
 *
 * @param type that of every value which is not null; {@link Type#OTHER} if that is not certain
 * @param distinct roughly how many different values there are; 0 if that is not known
 * @param least roughly the least value, for estimates alone; null if it is not known
 * @param nulls roughly the share of the rows that are null
 */
public record FieldStatistics(
    Type type, double distinct, @Nullable Object least, @Nullable Object greatest, double nulls) {
  public static final FieldStatistics UNKNOWN = new FieldStatistics(Type.OTHER, 0, null, null, 0);
}

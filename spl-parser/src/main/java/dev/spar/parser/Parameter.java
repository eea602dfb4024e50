package dev.spar.parser;

import org.jspecify.annotations.Nullable;

/**
 * A parameter of a script, with its default.
 *
 * @param text the default as text, for the runtime to type like a constant
 * @param value the default when {@code text} is null: an Integer, Long, Double, BigDecimal, String,
 *     Boolean, byte[], LocalDate, LocalTime, LocalDateTime or null
 */
public record Parameter(String name, @Nullable String text, @Nullable Object value) {}

package dev.spar.api;

import org.jspecify.annotations.Nullable;

/**
 * One parameter of a script, with what the script declares of it.
 *
 * @param type the declared type, such as {@code int} or {@code date[]}; empty without a declaration
 * @param defaultValue as plain Java; null if it has none, or is required
 */
public record ScriptParameter(
    String name,
    String type,
    boolean required,
    String description,
    @Nullable Object defaultValue) {}

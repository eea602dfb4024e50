package dev.spar.core.function;

/**
 * As a component of a repeated record that the form does not name: how many parts the call wrote
 * for that record, empty ones included. It tells {@code 3:} from {@code 3}.
 */
public record Written(int parts) {}

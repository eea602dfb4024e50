package dev.spar.core.source;

/** The rows that would come first, and those that tie with them, in a sort by one field. */
public record Leaders(String field, boolean descends, boolean nullsLast, int count) {}

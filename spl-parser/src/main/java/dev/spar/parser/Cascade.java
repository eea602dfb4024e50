package dev.spar.parser;

import java.util.List;

/**
 * Cascade parameters, always three levels deep: sections (split at {@code ;}) of items (split at
 * {@code ,}) of parts (split at {@code :}). Only {@code ()} has no sections; otherwise no list is
 * empty, and a part that was left out is a {@link Syntax.Omitted}.
 */
public record Cascade(List<Section> sections) {
  public static final Cascade NONE = new Cascade(List.of());

  public record Section(List<Item> items) {}

  public record Item(List<Syntax> parts) {}
}

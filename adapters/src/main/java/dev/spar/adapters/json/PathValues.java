package dev.spar.adapters.json;

import dev.spar.core.data.Ints;
import dev.spar.core.data.ScalarsBuilder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * All the values met at one path of a document, in order. Scalars, objects and arrays are each kept
 * densely; {@link Assembly} puts them back together.
 */
final class PathValues {
  final ScalarsBuilder scalars = new ScalarsBuilder();

  /** The slot of every member that one of the objects has, in order of appearance. */
  final Map<String, PathValues> members = new LinkedHashMap<>();

  final List<Layout> layouts = new ArrayList<>(0);
  final Layout noMembers = new Layout(null, "", this);

  /** For each object, its index in {@link #layouts}. */
  final Ints objectLayouts = new Ints(0);

  /** For each object, its place among all the values; likewise for each array. */
  final Ints objectPlaces = new Ints(0);

  final Ints arrayPlaces = new Ints(0);

  /** For each array, where it ends among the {@link #items}. */
  final Ints arrayEnds = new Ints(0);

  private @Nullable PathValues items;

  /** The names that an object has had so far: a node in the tree of all those seen here. */
  static final class Layout {
    final @Nullable Layout before;
    final String name;
    final PathValues slot;

    /** What followed last time, and how its name was spelled, quotes included. */
    @Nullable Layout expected;

    byte[] expectedSpelling = {};
    private @Nullable Map<String, Layout> longer;
    private int index = -1;

    private Layout(@Nullable Layout before, String name, PathValues slot) {
      this.before = before;
      this.name = name;
      this.slot = slot;
    }

    int timesNamed(String wanted) {
      int times = 0;
      for (Layout at = this; at.before != null; at = at.before) {
        times += at.name.equals(wanted) ? 1 : 0;
      }
      return times;
    }

    List<String> names() {
      List<String> names = new ArrayList<>();
      for (Layout at = this; at.before != null; at = at.before) {
        names.add(at.name);
      }
      Collections.reverse(names);
      return names;
    }
  }

  int size() {
    return scalars.size() + objectPlaces.size() + arrayPlaces.size();
  }

  /** The slot of the items of all its arrays. */
  PathValues items() {
    if (items == null) {
      items = new PathValues();
    }
    return items;
  }

  Layout extend(Layout layout, String name) {
    if (layout.longer == null) {
      layout.longer = new HashMap<>(2);
    }
    Layout next = layout.longer.get(name);
    if (next == null) {
      next = new Layout(layout, name, members.computeIfAbsent(name, absent -> new PathValues()));
      layout.longer.put(name, next);
    }
    return next;
  }

  /** Ends an object whose members have been added to their slots. */
  void endObject(Layout layout) {
    if (layout.index < 0) {
      layout.index = layouts.size();
      layouts.add(layout);
    }
    objectPlaces.add(size());
    objectLayouts.add(layout.index);
  }

  void endArray() {
    arrayPlaces.add(size());
    arrayEnds.add(items().size());
  }
}

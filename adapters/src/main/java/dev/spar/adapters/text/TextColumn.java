package dev.spar.adapters.text;

import dev.spar.core.data.Shape;
import dev.spar.core.data.Type;
import dev.spar.core.loop.FieldName;
import dev.spar.core.value.DatePattern;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A column that is read.
 *
 * @param position its place in the file, from 0; -1 if the file lacks it
 * @param type null if its values decide
 */
record TextColumn(String name, int position, @Nullable Type type, @Nullable DatePattern pattern) {
  /** The listed columns in their order, or all if none are listed. */
  static List<TextColumn> resolve(List<TextField> listed, List<String> names, TextOptions options) {
    Type otherwise = options.untyped() || options.wholeLines() ? Type.STRING : null;
    if (options.sequences()) {
      return List.of(new TextColumn("_1", 0, otherwise, null));
    }
    List<TextColumn> columns = new ArrayList<>();
    for (int i = 0; listed.isEmpty() && i < names.size(); i++) {
      columns.add(new TextColumn(names.get(i), i, otherwise, null));
    }
    Shape all = Shape.of(names);
    for (TextField field : listed) {
      FieldName name = field.name();
      int position = options.allowsMissing() ? name.indexIn(all) : name.requireIn(all);
      columns.add(
          new TextColumn(
              position < 0 ? name.name() : names.get(position),
              position,
              otherwise != null ? otherwise : field.type(),
              field.pattern()));
    }
    return columns;
  }

  static List<String> names(List<TextColumn> columns) {
    List<String> names = new ArrayList<>(columns.size());
    for (TextColumn column : columns) {
      names.add(column.name);
    }
    return names;
  }
}

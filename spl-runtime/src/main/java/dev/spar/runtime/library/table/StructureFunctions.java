package dev.spar.runtime.library.table;

import static dev.spar.core.function.SplFunction.Records.REDUCES;

import dev.spar.core.data.Ints;
import dev.spar.core.data.Rec;
import dev.spar.core.data.Seq;
import dev.spar.core.data.Shape;
import dev.spar.core.data.Store;
import dev.spar.core.error.SplException;
import dev.spar.core.function.Example;
import dev.spar.core.function.SplFunction;
import dev.spar.core.loop.FieldName;
import dev.spar.core.table.Structures;
import dev.spar.core.table.TableInserts;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Functions that make a table's structure, or change it. */
public final class StructureFunctions {
  private StructureFunctions() {}

  @SplFunction(
      form = "create(names, ...)",
      doc = "An empty table. A name written #F is part of its key.",
      records = REDUCES)
  @Example(spl = "create(#id,v).fname()", gives = "[\"id\", \"v\"]")
  public static Seq create(List<@Nullable FieldName> names) {
    if (names.isEmpty()) {
      throw SplException.badArgument("create needs the names of the fields");
    }
    String[] texts = new String[names.size()];
    Ints key = new Ints();
    for (int i = 0; i < texts.length; i++) {
      FieldName name = names.get(i);
      texts[i] = name == null ? "_" + (i + 1) : name.name();
      if (name != null && name.marked()) {
        key.add(i);
      }
    }
    return Seq.table(new Store(Shape.of(texts).withKey(key.toArray())));
  }

  @SplFunction(form = "P.create()", doc = "An empty table with the same fields and key.")
  @Example(spl = "2.new(~:n).create().fname()", gives = "[\"n\"]")
  public static Seq createLike(Seq records) {
    return Seq.table(new Store(FieldFunctions.shapeOf(records, "create")));
  }

  @SplFunction(form = "r.create()", doc = "An empty table with the same fields and key.")
  @Example(spl = "{n:1}.create().fname()", gives = "[\"n\"]")
  public static Seq createLikeRecord(Rec record) {
    return Seq.table(new Store(record.shape()));
  }

  @SplFunction(form = "T.rename(field:name, ...)", doc = "Gives fields other names.", pure = false)
  @Example(spl = "1.new(~:a).rename(a:b)", gives = "[{b:1}]")
  public static Seq rename(Seq table, List<Renaming> renamings) {
    Shape shape = TableInserts.shapeOf(table, "rename");
    List<String> names = new ArrayList<>(shape.names());
    for (Renaming each : renamings) {
      int field = each.field.requireIn(shape);
      names.set(field, each.name == null ? "_" + (field + 1) : each.name.name());
    }
    Structures.relabel(table, shape.withNames(names));
    return table;
  }

  /** {@code F:G}. */
  public record Renaming(FieldName field, @Nullable FieldName name) {}

  @SplFunction(
      form = "T.alter(first, ...; dropped, ...)",
      doc = "Puts some fields first, adding those that are new, and drops others.",
      pure = false)
  @Example(spl = "1.new(1:a,2:b,3:c).alter(c,d;b)", gives = "[{c:3, d:null, a:1}]")
  public static Seq alter(Seq table, List<FieldName> first, List<FieldName> dropped) {
    Shape shape = TableInserts.shapeOf(table, "alter");
    BitSet placed = new BitSet();
    for (FieldName name : dropped) {
      placed.set(name.requireIn(shape));
    }
    List<String> names = new ArrayList<>();
    Ints sources = new Ints();
    for (FieldName name : first) {
      int field = name.number() > 0 ? name.requireIn(shape) : name.indexIn(shape);
      if (field < 0 ? names.contains(name.name()) : placed.get(field)) {
        throw SplException.badArgument("alter names the field " + name + " twice");
      }
      names.add(field < 0 ? name.name() : shape.name(field));
      sources.add(field);
      if (field >= 0) {
        placed.set(field);
      }
    }
    for (int field = 0; field < shape.size(); field++) {
      if (!placed.get(field)) {
        names.add(shape.name(field));
        sources.add(field);
      }
    }
    int[] from = sources.toArray();
    Structures.reshape(table, Structures.withKeyOf(shape, Shape.of(names), from), from);
    return table;
  }
}

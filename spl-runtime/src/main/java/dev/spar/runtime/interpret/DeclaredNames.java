package dev.spar.runtime.interpret;

import dev.spar.parser.Cascade;
import dev.spar.parser.Syntax;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The variables and fields that a script's text brings into being. */
final class DeclaredNames {
  /** Functions whose bare names are fields. */
  private static final Set<String> LISTING =
      Set.of("create", "import", "cursor", "xlsimport", "keys");

  /** Functions in which {@code x:name} names a field of the result. */
  private static final Set<String> NAMING =
      Set.of(
          "new", "news", "derive", "group", "groups", "groupx", "groupn", "rename", "join", "joinx",
          "xjoin");

  private final Set<String> assigned = new HashSet<>();

  /** The cell in its upper half and the offset in its lower, of the first place that names it. */
  private final Map<String, Long> fields = new HashMap<>();

  void assign(String name) {
    assigned.add(name);
  }

  /** Whether anything gives it a value, as a variable or as a field. */
  boolean isAssigned(String name) {
    return assigned.contains(name);
  }

  boolean isField(String name) {
    return fields.containsKey(name);
  }

  boolean isFieldBefore(String name, int cell, int offset) {
    return fields.getOrDefault(name, Long.MAX_VALUE) <= place(cell, offset);
  }

  private static long place(int cell, int offset) {
    return (long) cell << Integer.SIZE | offset;
  }

  void collect(Syntax node, int cell) {
    if (node instanceof Syntax.Assignment assignment
        && assignment.target() instanceof Syntax.Word word) {
      assign(word.name());
    } else if (node instanceof Syntax.Call call) {
      collect(call.name().name(), call.arguments(), call, cell);
    } else if (node instanceof Syntax.MemberCall call) {
      collect(call.name().name(), call.arguments(), call, cell);
    } else if (node instanceof Syntax.RecordLiteral record) {
      items(record.fields()).forEach(item -> field(item.parts().get(0), record, cell));
    }
    children(node).forEach(child -> collect(child, cell));
  }

  private void collect(String function, Cascade arguments, Syntax call, int cell) {
    List<Cascade.Item> items = items(arguments);
    if (items.isEmpty()) {
      return;
    }
    if (function.equals("env") && items.get(0).parts().get(0) instanceof Syntax.Word word) {
      assign(word.name());
    } else if (LISTING.contains(function) || function.equals("T")) {
      arguments.sections().get(0).items().stream()
          .skip(function.equals("T") ? 1 : 0)
          .forEach(item -> field(item.parts().get(0), call, cell));
    } else if (NAMING.contains(function)) {
      items.stream()
          .filter(item -> item.parts().size() == 2)
          .forEach(item -> field(item.parts().get(1), call, cell));
    }
  }

  private void field(Syntax name, Syntax maker, int cell) {
    String text =
        name instanceof Syntax.Word word
            ? word.name()
            : name instanceof Syntax.Marked key ? key.name() : null;
    if (text != null) {
      fields.merge(text, place(cell, maker.span().end()), Math::min);
    }
  }

  private static List<Cascade.Item> items(Cascade cascade) {
    return cascade.sections().stream().flatMap(section -> section.items().stream()).toList();
  }

  static List<Syntax> parts(Cascade cascade) {
    return items(cascade).stream().flatMap(item -> item.parts().stream()).toList();
  }

  private static List<Syntax> children(Syntax node) {
    if (node instanceof Syntax.Unary unary) {
      return List.of(unary.operand());
    } else if (node instanceof Syntax.Binary binary) {
      return List.of(binary.left(), binary.right());
    } else if (node instanceof Syntax.Assignment assignment) {
      return List.of(assignment.target(), assignment.value());
    } else if (node instanceof Syntax.Dot dot) {
      return List.of(dot.receiver());
    } else if (node instanceof Syntax.SequenceLiteral sequence) {
      return parts(sequence.members());
    } else if (node instanceof Syntax.RecordLiteral record) {
      return parts(record.fields());
    } else if (node instanceof Syntax.Call call) {
      return parts(call.arguments());
    } else if (node instanceof Syntax.MemberCall call) {
      return with(call.receiver(), call.arguments());
    } else if (node instanceof Syntax.Index index) {
      return with(index.target(), index.positions());
    }
    return node instanceof Syntax.Relative near ? with(near.target(), near.offsets()) : List.of();
  }

  private static List<Syntax> with(Syntax first, Cascade rest) {
    List<Syntax> all = new ArrayList<>(List.of(first));
    all.addAll(parts(rest));
    return all;
  }
}

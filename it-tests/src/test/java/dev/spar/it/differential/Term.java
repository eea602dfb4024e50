package dev.spar.it.differential;

/** A piece of script, and the kind of its value. */
record Term(String text, Kind kind) {
  static Term sequence(String text, Kind member) {
    return new Term(text, new Kind.Many(member));
  }

  /** The kind of the members of this sequence or cursor. */
  Kind member() {
    return ((Kind.Many) kind).member();
  }

  /** A call on this sequence that keeps the kind of its members. */
  Term then(String call) {
    return new Term(text + "." + call, kind);
  }

  Term then(String call, Kind member) {
    return sequence(text + "." + call, member);
  }

  /** Whether it is a cell or a variable. */
  boolean isName() {
    return text.chars().allMatch(Character::isLetterOrDigit);
  }
}

package dev.spar.server.session;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A running job, as a listing shows it. Its text and arguments may be private, and are left out.
 *
 * @param script the name of its file; null for text or SQL
 * @param request the id of the request that it is working for
 * @param seconds for which it has worked so far
 */
public record JobStatus(
    String id,
    String user,
    @Nullable String script,
    String request,
    Instant started,
    double seconds) {}

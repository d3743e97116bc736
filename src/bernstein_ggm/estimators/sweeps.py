"""Graphical lasso: over-relaxed column sweeps; each column is an inexact Newton-CG lasso on a working set."""

import numpy as np
from numba import uint64 as U  # unsigned indices: no wraparound test, so loops vectorise
from scipy import sparse

from bernstein_ggm.core.jit import inline, kernel as jit


def aligned(size, dtype):
    raw = np.zeros(size + 16, dtype)
    start = (-raw.ctypes.data % 64) // raw.itemsize
    return raw[start : start + size]


@inline
def combine(out, flat, off, co, k, n):
    """out[:n] = sum over t < k of co[t] * flat[off[t]:][:n]; co is zero-padded to a multiple of 8."""
    for i in range(U(n)):
        out[i] = 0
    for t in range(U(0), U(k), U(8)):
        o0, o1, o2, o3 = off[t], off[t + U(1)], off[t + U(2)], off[t + U(3)]
        o4, o5, o6, o7 = off[t + U(4)], off[t + U(5)], off[t + U(6)], off[t + U(7)]
        c0, c1, c2, c3 = co[t], co[t + U(1)], co[t + U(2)], co[t + U(3)]
        c4, c5, c6, c7 = co[t + U(4)], co[t + U(5)], co[t + U(6)], co[t + U(7)]
        for i in range(U(n)):
            out[i] += (
                c0 * flat[o0 + i]
                + c1 * flat[o1 + i]
                + c2 * flat[o2 + i]
                + c3 * flat[o3 + i]
                + c4 * flat[o4 + i]
                + c5 * flat[o5 + i]
                + c6 * flat[o6 + i]
                + c7 * flat[o7 + i]
            )


@jit
def small_lasso(G, rows, m, M, x, g, lam, tol, sign, r0, r, d, q, step, Gstep):
    """Orthant-wise Newton-CG. g = s - Gx is kept up to date. False if G is not positive definite."""
    F = G.dtype.type
    zero = F(0)
    for it in range(20000):
        rr = zero
        for t in range(M):
            s = (
                F(1)
                if x[t] > 0
                else F(-1)
                if x[t] < 0
                else F(1)
                if g[t] > lam
                else F(-1)
                if g[t] < -lam
                else zero
            )
            v = (g[t] - lam * s) * s * s
            sign[t], r0[t], r[t], d[t], step[t], Gstep[t] = s, v, v, v, zero, zero
            rr += v * v
        if rr == 0 or (it > 0 and rr <= tol * tol):  # always take one step, or the sweeps stall
            break
        stop = max(F(0.5) * tol * tol, F(1e-3) * rr)
        for _ in range(100):
            combine(q, G, rows, d, m, M)
            curvature = zero
            for t in range(M):
                curvature += d[t] * q[t]
            if not curvature > 0:
                return False
            alpha, new = rr / curvature, zero
            for t in range(M):
                step[t] += alpha * d[t]
                Gstep[t] += alpha * q[t]
                r[t] -= alpha * q[t] * sign[t] * sign[t]
                new += r[t] * r[t]
            if new <= stop:
                break
            beta, rr = new / rr, new
            for t in range(M):
                d[t] = r[t] + beta * d[t]
        size = F(1)
        for _ in range(30):  # clip at zero; halve the step until the objective falls
            for t in range(M):
                d[t], q[t] = size * step[t], size * Gstep[t]
            for t in range(m):
                v = x[t] + d[t]
                if v * sign[t] < 0:
                    d[t] = -x[t]
                    for u in range(M):
                        q[u] -= v * G[rows[t] + u]
            change = zero
            for t in range(M):
                change += d[t] * (F(0.5) * q[t] - r0[t])
            if change <= 0:
                break
            size *= F(0.5)
        for t in range(M):
            x[t] += d[t]
            g[t] -= q[t]
    return True


@jit
def sweep(S, W, idx, val, cnt, diag, P, lam, omega, tol, edge, work, G):
    """One pass over the columns. Returns the RMS change of W, or inf if W lost definiteness."""
    F = W.dtype.type
    lam, omega, tol, edge = F(lam), F(omega), F(tol), F(edge)
    w, x, g, co, free, q = work[0], work[1], work[2], work[3], work[4], work[5]
    a, b, c, d, e, f = work[6], work[7], work[8], work[9], work[10], work[11]
    act, off, rows = (
        np.zeros(P + 16, np.uint64),
        np.zeros(P + 16, np.uint64),
        np.zeros(P + 16, np.uint64),
    )
    p, P, total = U(len(cnt)), U(P), 0.0
    for j in range(p):
        oj, m = j * P, U(cnt[j])
        for i in range(P):
            free[i], w[i] = 1, W[oj + i]
        free[j] = 0
        for t in range(m):
            act[t], x[t] = idx[j, t], val[j, t]
            free[act[t]] = 0
        bound = edge
        while True:
            for i in range(P):
                q[i] = abs(w[i] - S[oj + i]) * free[i]
            for i in range(p):
                if q[i] > bound:
                    act[m], x[m], free[i] = i, 0, 0
                    m += U(1)
            M = (m + U(15)) & ~U(15)
            for t in range(m):
                o, rows[t] = act[t] * P, t * M
                for u in range(m):
                    G[t * M + u] = W[o + act[u]]
                for u in range(m, M):
                    G[t * M + u] = 0
            for t in range(m, M):
                x[t], rows[t], g[t] = 0, 0, 0
            combine(q, G, rows, x, m, M)
            for t in range(m):
                g[t] = S[oj + act[t]] - q[t]
            if not small_lasso(G, rows, m, M, x, g, lam, tol, a, b, c, d, q, e, f):
                return np.inf
            k = U(0)
            for t in range(m):
                off[k], co[k], idx[j, k], val[j, k] = act[t] * P, x[t], act[t], x[t]
                k += U(x[t] != 0)
            for t in range(k, k + U(8)):
                off[t], co[t] = 0, 0
            cnt[j] = k
            combine(w, W, off, co, k, P)
            bound, violations = lam + tol, 0
            for i in range(P):
                violations += abs(w[i] - S[oj + i]) * free[i] > bound
            if violations == 0:
                break
        schur = w[j] = W[oj + j]
        for t in range(m):
            schur -= x[t] * w[act[t]]
        if not schur > 0:
            return np.inf
        diag[j] = 1 / schur
        squares = F(0)
        for i in range(P):
            delta = w[i] - W[oj + i]
            squares += delta * delta
            w[i] = W[oj + i] = W[oj + i] + omega * delta
        for i in range(p):
            W[i * P + j] = w[i]
        total += squares
    return np.sqrt(total) / p


def solve(S, lam, tol=1e-9, omega=1.35, dtype=np.float64, info=None):
    """The precision matrix (sparse), diagonal penalised. tol bounds the last sweep's RMS change of W."""
    p = len(S)
    P = -(-p // 16) * 16
    P += 16 * (P % 128 == 0)  # a power-of-two stride thrashes the cache on column writes
    top = max(abs(S - np.eye(p)).max(), lam)
    Sf, Wf, G = aligned(p * P, dtype), aligned(p * P, dtype), aligned(P * P, dtype)
    work = aligned(12 * (P + 16), dtype).reshape(12, -1)
    Sf.reshape(p, P)[:, :p] = S
    W = Wf.reshape(p, P)[:, :p]
    idx, val, diag = np.empty((p, p + 1), np.int32), np.empty((p, p + 1), dtype), np.empty(p)
    for attempt, (relax, first, forcing) in enumerate([(omega, 0.05, 0.3), (1.0, 1e-4, 0.01)]):
        np.multiply(S, 1 - lam / top, out=W)  # feasible and positive definite
        np.fill_diagonal(W, 1 + lam)
        cnt, inner = np.zeros(p, np.int64), first * lam
        for s in range(500):
            change = sweep(
                Sf, Wf, idx, val, cnt, diag, P, lam, relax, inner, lam * (1 if s else 0.9), work, G
            )
            if change < tol or change == np.inf:
                break
            inner = min(inner, forcing * change)
        if change < tol:
            break
    else:
        raise RuntimeError("no convergence")
    if info is not None:
        info.update(sweeps=s + 1, restarts=attempt)
    used = np.arange(cnt.max()) < cnt[:, None]
    half = sparse.csr_array(
        (
            val[:, : cnt.max()][used] * np.repeat(-diag / 2, cnt),
            idx[:, : cnt.max()][used],
            np.r_[0, cnt.cumsum()],
        ),
        shape=(p, p),
    )
    return half + half.T + sparse.diags_array(diag)


def glasso(y, lam, **options):
    z = y - y.mean(0)
    z /= np.linalg.norm(z, axis=0)
    return solve(z.T @ z, lam, **options)


def quality(T, S, lam):
    """Objective and largest KKT residual, from an independent dense inverse."""
    sign, logdet = np.linalg.slogdet(T)
    R = np.linalg.inv(T) - S
    kkt = np.where(T != 0, abs(R - lam * np.sign(T)), abs(R) - lam).max()
    return (-logdet + (S * T).sum() + lam * abs(T).sum() if sign > 0 else np.inf), kkt

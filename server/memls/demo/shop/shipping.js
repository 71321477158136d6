export function resendParcel(parcel) {
  return { ...parcel, attempts: parcel.attempts + 1 };
}
